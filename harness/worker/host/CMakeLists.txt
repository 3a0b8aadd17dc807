file(GLOB host_sources CONFIGURE_DEPENDS *.c)
lockstep_helper(lockstep-worker ${host_sources})
target_link_libraries(lockstep-worker PRIVATE ${CMAKE_DL_LIBS} m)
# A PIE keeps the heap above 4 GiB, where state.c looks for addresses.
target_compile_options(lockstep-worker PRIVATE -fPIE)
target_link_options(lockstep-worker PRIVATE -pie LINKER:-z,now)

# Code under test finds <lockstep/probe.h> here, wherever the installation is moved.
file(GLOB probe_header CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/lockstep/probe.h)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${LOCKSTEP_HELPERS}/include/lockstep)
if(probe_header)
  set(probe_folder ${LOCKSTEP_HELPERS}/include/lockstep)
  configure_file(${probe_header} ${PROJECT_BINARY_DIR}/${probe_folder}/probe.h COPYONLY)
  install(FILES ${probe_header} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${probe_folder})
endif()
