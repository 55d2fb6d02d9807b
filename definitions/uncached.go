package definitions

// Uncached returns a compiler with the same packages, whose templates go when it does. It is for
// looking at a definition that may never be used.
func (c *Compiler) Uncached() *Compiler {
	c.mu.Lock()
	defer c.mu.Unlock()
	other := NewCompiler(nil)
	other.builtin, other.packages, other.watchdog = c.builtin, c.packages, c.watchdog
	return other
}
