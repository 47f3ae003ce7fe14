tickwire_library(csv SOURCES csv.cpp)
