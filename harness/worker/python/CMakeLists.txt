file(GLOB modules CONFIGURE_DEPENDS *.py)
foreach(module ${modules})
  lockstep_helper_file(${module})
endforeach()
