package admin

// Workbench is an Admin with the caches that someone browsing and typing needs.
// Losing them loses nothing.
type Workbench struct {
	*Admin
	readings readings
	index    feedIndexCache
}
