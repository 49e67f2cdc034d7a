"""One module for each rule, which declares all that is known about it as `STAGE`. No stage imports another."""
