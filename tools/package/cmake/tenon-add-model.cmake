# tenon_add_model(NAME MODEL file.onnx [DIMS name=size...] [WEIGHTS embed|file] [ALLOW_NEWER_OPSETS])
#
# Compiles a model to the static library NAME, with the header NAME.h, and to the program NAME_run.
# What links the library gets only the kernels that the model needs.

# The functions keep these policies, whichever version their caller asks for.
cmake_policy(VERSION 3.10...3.25)

# Has `tenon compile` write the model's sources into `folder`. Further arguments are its options.
function(_tenon_generate name model folder)
  set(stem "${folder}/${name}")
  add_custom_command(
    OUTPUT "${stem}.h" "${stem}.gen.cc" "${stem}_run.gen.cc" "${stem}.weights" "${stem}.kernels"
    # With one instruction set, constants are folded to the same bits on nearly any machine.
    COMMAND "${CMAKE_COMMAND}" -E env TENON_ISA=avx2
      $<TARGET_FILE:tenon::_compiler> compile "${model}" --out "${folder}" "--name=${name}"
      # By a relative path, the assembler would first look for the weights in its working folder.
      --include-prefix "${folder}/"
      --depfile "${stem}.d" ${ARGN}
    DEPENDS "${model}" $<TARGET_FILE:tenon::_compiler>
    DEPFILE "${stem}.d"
    COMMENT "Compiling the model ${name}"
    VERBATIM)
endfunction()

# Generated code is compiled as the kernels were, whatever the project's own options.
function(_tenon_set_options target)
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    # Link-time optimisation would part the embedded weights from the code that names them.
    INTERPROCEDURAL_OPTIMIZATION OFF
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF)
  target_compile_definitions(${target} PRIVATE NDEBUG)
  target_compile_options(${target} PRIVATE
    -Os -fdata-sections -ffunction-sections -fno-asynchronous-unwind-tables -fno-exceptions
    -fno-lto -fno-rtti -fno-sanitize=all -w "SHELL:-include tools/package/abi_check.h")
endfunction()

function(tenon_add_model name)
  if(CMAKE_VERSION VERSION_LESS 3.20)
    message(FATAL_ERROR "tenon_add_model needs CMake 3.20 or later")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "tenon_add_model needs C++: add CXX to the languages of project()")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALLOW_NEWER_OPSETS" "MODEL;WEIGHTS" "DIMS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tenon_add_model(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_MODEL)
    message(FATAL_ERROR "tenon_add_model(${name}): MODEL must name an .onnx file")
  endif()
  if(NOT DEFINED arg_WEIGHTS)
    set(arg_WEIGHTS embed)
  elseif(NOT arg_WEIGHTS MATCHES "^(embed|file)$")
    message(FATAL_ERROR "tenon_add_model(${name}): WEIGHTS is embed or file, not ${arg_WEIGHTS}")
  endif()
  set(options "--weights=${arg_WEIGHTS}")
  foreach(dim IN LISTS arg_DIMS)
    if(NOT dim MATCHES "^.+=[0-9]+$")
      message(FATAL_ERROR "tenon_add_model(${name}): DIMS takes NAME=SIZE, not ${dim}")
    endif()
    list(APPEND options "--dim=${dim}")
  endforeach()
  if(arg_ALLOW_NEWER_OPSETS)
    list(APPEND options --allow-newer-opsets)
  endif()

  cmake_path(ABSOLUTE_PATH arg_MODEL NORMALIZE OUTPUT_VARIABLE model)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.tenon")
  _tenon_generate(${name} "${model}" "${folder}" ${options})

  add_library(${name} STATIC "${folder}/${name}.gen.cc" "${folder}/${name}.h")
  _tenon_set_options(${name})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} PUBLIC tenon::_kernels)

  add_executable(${name}_run "${folder}/${name}_run.gen.cc")
  _tenon_set_options(${name}_run)
  target_link_libraries(${name}_run PRIVATE tenon::_runner ${name})
  target_link_options(${name}_run PRIVATE
    -fno-sanitize=all "$<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-s>")

  if(arg_WEIGHTS STREQUAL "file")
    add_custom_command(TARGET ${name} POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E copy
        "${folder}/${name}.weights" "$<TARGET_FILE_DIR:${name}_run>/${name}.weights"
      VERBATIM)
  endif()
endfunction()
