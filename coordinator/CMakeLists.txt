hcpa_library(coordinator
  SOURCES client_calls.cc cluster.cc cluster_metrics.cc delivery.cc job.cc job_table.cc lease_message.cc
          matrix_store.cc roster.cc session.cc work.cc worker_streams.cc
  LINK hcpa_scheduler hcpa_service PkgConfig::xxhash)
target_include_directories(hcpa_coordinator SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})

add_executable(hcpa-coordinator main.cc)
target_link_libraries(hcpa-coordinator PRIVATE hcpa_coordinator)
