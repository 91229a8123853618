"""MCP Apps: pages that a client shows beside a tool's result. Loaded when one is first asked for.

A page is the same for every call, and makes no request. The client hands it the result. What only
the page needs travels in that result's `_meta`, which the model does not read.
"""
