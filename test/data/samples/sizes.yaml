# Maße
rod: 0.16
shim: 0.001
twist: !degrees 90
