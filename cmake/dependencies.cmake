# What the program needs besides the libraries' own dependencies, which are in libraries.cmake.
# Everything comes from the system's packages; scripts/install lists them.
find_package(PkgConfig REQUIRED)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Protobuf REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_library(AFTERIMAGE_CSV_LIBRARY csv REQUIRED)
