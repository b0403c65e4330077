hcpa_library(measure
  SOURCES bench.cc ceilings.cc ladder.cc machine.cc product.cc
  LINK hcpa_kernels)
