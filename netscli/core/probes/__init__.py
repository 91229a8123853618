"""What goes on the wire, one protocol a file. A probe takes only what the policy approved."""
