"""Model files: their bytes, and the way from each earlier format to the present one."""
