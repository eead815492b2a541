"""Start-up time, memory and CPU of the Lambda binaries and of `lastro serve`, and list times. Linux only."""
