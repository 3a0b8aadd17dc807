find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LOCKSTEP_LIBS REQUIRED IMPORTED_TARGET
                  gsl libcjson yajl libzip zlib popt libxxhash libutf8proc)
find_library(LOCKSTEP_CSV_LIBRARY csv REQUIRED)
find_path(LOCKSTEP_DLPACK_INCLUDE dlpack/dlpack.h REQUIRED)

# libclang has no pkg-config file, and Debian keeps it in a folder for each version.
file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(LOCKSTEP_CLANG_INCLUDE clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include REQUIRED)
find_library(LOCKSTEP_CLANG_LIBRARY clang HINTS ${LOCKSTEP_CLANG_INCLUDE}/../lib REQUIRED)
