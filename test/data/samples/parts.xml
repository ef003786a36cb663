<?xml version="1.0" encoding="UTF-8"?>
<parts>
  <part><id>1</id><name>Deckel groß</name><kg>0.5</kg></part>
  <part><id>2</id><name>Box, small</name><kg>12.25</kg></part>
</parts>
