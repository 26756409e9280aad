"""Requests, scheduling and the KV pool, with no Qt."""
