hcpa_library(measure
  SOURCES bench.cc ceilings.cc ladder.cc machine.cc ncu_csv.cc operands.cc product.cc profile.cc
          transfers.cc
  LINK hcpa_kernels ${CSV_LIBRARY})
