cmake_minimum_required(VERSION 3.21)
project(lockstep VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Checks that a fast path does what its reference does")

option(LOCKSTEP_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_INSTALL "Add rules to install lockstep" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_WERROR "Treat warnings as errors" OFF)
option(LOCKSTEP_SANITIZE "Build with ASan and UBSan" OFF)
option(LOCKSTEP_FUZZ "With LOCKSTEP_SANITIZE and clang, build the fuzzers too" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# A project that asks for our sanitizers means its flags for us too.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT LOCKSTEP_SANITIZE)
  include(cmake/Embedded.cmake)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/AddCheck.cmake)
add_subdirectory(harness)

if(LOCKSTEP_INSTALL AND TARGET lockstep_command)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
    include(cmake/Wheel.cmake)
  endif()
endif()

if(LOCKSTEP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt)
    add_subdirectory(examples)
  endif()
endif()
