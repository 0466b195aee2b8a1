# Defines tenon::tenon and tenon::static, which have the C API, and tenon_add_model().

get_filename_component(_tenon_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET tenon::tenon)
  add_library(tenon::tenon SHARED IMPORTED)
  set_target_properties(tenon::tenon PROPERTIES
    IMPORTED_LOCATION "${_tenon_prefix}/lib/libtenon.so"
    IMPORTED_SONAME libtenon.so
    INTERFACE_INCLUDE_DIRECTORIES "${_tenon_prefix}/include")

  add_library(tenon::static STATIC IMPORTED)
  set_target_properties(tenon::static PROPERTIES
    IMPORTED_LOCATION "${_tenon_prefix}/lib/libtenon.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_tenon_prefix}/include"
    INTERFACE_LINK_LIBRARIES "m;dl;pthread")

  # Only tenon_add_model() uses the others.
  add_executable(tenon::_compiler IMPORTED)
  set_target_properties(tenon::_compiler PROPERTIES
    IMPORTED_LOCATION "${_tenon_prefix}/bin/tenon")

  add_library(tenon::_kernels STATIC IMPORTED)
  set_target_properties(tenon::_kernels PROPERTIES
    IMPORTED_LOCATION "${_tenon_prefix}/lib/libtenon_kernels.a"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_INCLUDE_DIRECTORIES "${_tenon_prefix}/include"
    INTERFACE_LINK_LIBRARIES "m;dl;pthread"
    # An object holds an operator's kernels for all types, and a model needs few of them. A shared
    # library would keep and export what they have of the C++ library.
    INTERFACE_LINK_OPTIONS "LINKER:--gc-sections,--exclude-libs=libtenon_kernels.a")

  add_library(tenon::_runner STATIC IMPORTED)
  set_target_properties(tenon::_runner PROPERTIES
    IMPORTED_LOCATION "${_tenon_prefix}/lib/libtenon_runner.a"
    INTERFACE_LINK_LIBRARIES tenon::_kernels)
endif()

unset(_tenon_prefix)

include("${CMAKE_CURRENT_LIST_DIR}/tenon-add-model.cmake")
