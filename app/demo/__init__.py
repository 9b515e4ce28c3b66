"""The whole loop on simulated crowds: one finished job, and one to watch as it runs."""
