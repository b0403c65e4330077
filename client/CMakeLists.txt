hcpa_library(client SOURCES client.cc interrupt.cc local_cluster.cc LINK hcpa_service)
