# `cpack` makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lockstep project" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs two versions of a function on generated or recorded inputs,\nand reports the smallest input on which they differ.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# dpkg-shlibdeps finds the libraries. It cannot know that a check runs a C compiler, or that
# libclang needs its own builtin headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler, libc6-dev | libc-dev")
if(LOCKSTEP_CLANG_INCLUDE MATCHES "/llvm-([0-9]+)/")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS 
    "libcriterion-dev, libdlpack-dev, python3-numpy, graphviz, qemu-user, gcc-aarch64-linux-gnu")

include(CPack)
