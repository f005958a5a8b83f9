"""Networks on the BBC micro:bit: programs for the boards, a simulator, and the USB tools."""
