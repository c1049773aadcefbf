package feed

import "slices"

func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func distinct(texts []string) []string {
	return distinctBy(texts, func(text string) string { return text })
}

// distinctBy drops, in place, the elements whose key is empty or repeated.
func distinctBy[T any](list []T, key func(T) string) []T {
	seen := map[string]bool{"": true}
	list = slices.DeleteFunc(list, func(element T) bool {
		repeated := seen[key(element)]
		seen[key(element)] = true
		return repeated
	})
	if len(list) == 0 {
		return nil
	}
	return list
}
