"""Times every guard and command beside `cat` and the peers. See docs/performance.md."""
