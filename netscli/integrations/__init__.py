"""Other systems that netscli talks to. Each needs an extra, and is loaded on first use."""
