# spvfit_add_kernel(<target> <source> [NAME <identifier>] [REFLECTION] [WGSL]
#                   [DEVICE <name or file>] [PROFILE <name>] [TARGET_ENV <environment>]
#                   [CAPABILITIES <name>...] [DEFINITIONS <NAME[=VALUE]>...]
#                   [INCLUDE_DIRECTORIES <directory>...] [OPTIONS <flag>...])
#
# Compiles <source> at build time, and lets <target> include "<identifier>.spv.h", or with
# WGSL "<identifier>.wgsl.h".
# docs/packages.md describes it.
function(spvfit_add_kernel target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "REFLECTION;WGSL" "NAME;DEVICE;PROFILE;TARGET_ENV"
    "CAPABILITIES;DEFINITIONS;INCLUDE_DIRECTORIES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvfit_add_kernel: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  # Even VERBATIM passes a reference to a Make variable on as one.
  if(ARGV MATCHES "\\$\\([A-Za-z_]+\\)")
    message(FATAL_ERROR "spvfit_add_kernel: ${CMAKE_MATCH_0} would be expanded by the build tool")
  endif()
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  if(NOT DEFINED arg_NAME)
    cmake_path(GET source STEM LAST_ONLY stem)
    string(MAKE_C_IDENTIFIER "${stem}" arg_NAME)
  elseif(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "spvfit_add_kernel: the NAME '${arg_NAME}' is not a C identifier")
  endif()

  # A build for a phone, or of the run-time library alone, needs a command from elsewhere.
  if(TARGET spvfit::Command AND NOT CMAKE_CROSSCOMPILING AND NOT SPVFIT_COMMAND)
    set(command $<TARGET_FILE:spvfit::Command>)
  else()
    find_program(SPVFIT_COMMAND spvfit DOC "The spvfit that runs on the build machine" REQUIRED)
    set(command "${SPVFIT_COMMAND}")
  endif()

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/spvfit-kernels/${target}")
  set(base "${directory}/${arg_NAME}")
  set(module "${base}.spv")
  if(arg_WGSL)
    set(module "${base}.wgsl")
  endif()
  set(outputs "${module}")
  set(flags "")
  if(DEFINED arg_DEVICE)
    if(arg_DEVICE MATCHES "\\.[Jj][Ss][Oo][Nn]$")
      cmake_path(ABSOLUTE_PATH arg_DEVICE NORMALIZE)
    endif()
    list(APPEND flags --device "${arg_DEVICE}")
  endif()
  if(DEFINED arg_PROFILE)
    list(APPEND flags --profile "${arg_PROFILE}")
  endif()
  if(DEFINED arg_TARGET_ENV)
    list(APPEND flags --target-env "${arg_TARGET_ENV}")
  endif()
  foreach(capability IN LISTS arg_CAPABILITIES)
    list(APPEND flags --capabilities "${capability}")
  endforeach()
  foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include NORMALIZE)
    list(APPEND flags -I "${include}")
  endforeach()
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  if(arg_REFLECTION)
    list(APPEND flags --reflect "${base}.json")
    list(APPEND outputs "${base}.json")
  endif()

  set(embed "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SpvfitEmbed.cmake")
  file(MAKE_DIRECTORY "${directory}")
  add_custom_command(OUTPUT ${outputs}
    COMMAND "${command}" "${source}" -o "${module}" --depfile "${module}.d"
            ${flags} ${arg_DEFINITIONS} ${arg_OPTIONS}
    DEPENDS "${source}" "${command}"
    DEPFILE "${module}.d"
    COMMENT "Compiling the kernel ${arg_NAME}"
    VERBATIM)
  add_custom_command(OUTPUT "${module}.h"
    COMMAND "${CMAKE_COMMAND}" "-Dbase=${base}" -Dname=${arg_NAME}
            -DisWgsl=${arg_WGSL} -DhasReflection=${arg_REFLECTION} -P "${embed}"
    DEPENDS ${outputs} "${embed}"
    COMMENT "Embedding the kernel ${arg_NAME}"
    VERBATIM)
  target_sources(${target} PRIVATE "${module}.h")
  target_include_directories(${target} SYSTEM PRIVATE "${directory}")
endfunction()
