// Baseline N: a bare start of Node.
