"""Plans and executes a `RunSpec`. It prints nothing, and installs no signal handler."""
