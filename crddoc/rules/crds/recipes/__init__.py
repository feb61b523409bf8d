"""How the build makes each CRD file: the generator's runs, the copies and the later edits."""
