"""Learning, forgetting and speaking: what both front ends call."""
