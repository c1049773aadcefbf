package network

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// templateTree checks a parsed template's fields, and ends every action that
// prints with markFunction. Coming last, the mark covers any pipeline.
type templateTree struct {
	known    map[string]any
	uses     map[string]bool
	branches bool
	err      error
}

// prepare walks a node. atRoot says that dot is still the event.
func (t *templateTree) prepare(node parse.Node, atRoot bool) {
	switch node := node.(type) {
	case *parse.ListNode:
		if node == nil {
			return
		}
		for _, child := range node.Nodes {
			t.prepare(child, atRoot)
		}
	case *parse.ActionNode:
		t.prepare(node.Pipe, atRoot)
		if len(node.Pipe.Decl) == 0 && !isQuotedText(node.Pipe) {
			mark := parse.NewIdentifier(markFunction).SetPos(node.Pos)
			node.Pipe.Cmds = append(node.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Pos: node.Pos, Args: []parse.Node{mark}})
		}
	case *parse.IfNode:
		t.prepareBranch(node.BranchNode, atRoot, atRoot)
	case *parse.WithNode:
		t.prepareBranch(node.BranchNode, atRoot, false)
	case *parse.RangeNode:
		t.prepareBranch(node.BranchNode, atRoot, false)
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			for _, argument := range command.Args {
				t.prepare(argument, atRoot)
			}
		}
	case *parse.ChainNode:
		t.prepare(node.Node, atRoot)
	case *parse.FieldNode:
		if atRoot {
			t.use(node.Ident)
		}
	case *parse.VariableNode:
		if node.Ident[0] == "$" && len(node.Ident) > 1 {
			t.use(node.Ident[1:])
		}
	case *parse.TemplateNode:
		t.err = errors.New("a template cannot call another; use a variable, as in {{$name := .title}}")
	}
}

func (t *templateTree) prepareBranch(branch parse.BranchNode, atRoot, bodyAtRoot bool) {
	t.branches = true
	t.prepare(branch.Pipe, atRoot)
	t.prepare(branch.List, bodyAtRoot)
	t.prepare(branch.ElseList, atRoot)
}

func (t *templateTree) use(path []string) {
	t.uses[path[0]] = true
	known := t.known
	for depth, name := range path {
		value, ok := known[name]
		if !ok && t.err == nil {
			t.err = fmt.Errorf("there is no field .%s; use one of %s",
				strings.Join(path[:depth+1], "."), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		if known, ok = value.(map[string]any); !ok {
			return
		}
	}
}

// isQuotedText reports whether an action is like {{"\n"}}, and so the operator's own.
func isQuotedText(pipe *parse.PipeNode) bool {
	text, ok := pipe.Cmds[0].Args[0].(*parse.StringNode)
	return ok && len(pipe.Cmds) == 1 && !strings.Contains(text.Text, spanMark)
}
