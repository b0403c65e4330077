find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
hcpa_library(service
  SOURCES address.cc command_line.cc connection.cc daemon.cc log.cc metrics.cc server.cc wire.cc
  LINK hcpa_common hcpa_proto ${GRPC_REFLECTION} CLI11::CLI11 PkgConfig::prometheus spdlog::spdlog)
# These only join libraries together, and optimising their templates would double the build's time.
set_source_files_properties(command_line.cc connection.cc server.cc PROPERTIES COMPILE_OPTIONS -O1)
