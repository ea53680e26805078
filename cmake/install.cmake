# What find_package(rulenav) reads. rulenav_library adds each library to the export.
include(CMakePackageConfigHelpers)
configure_file(cmake/rulenav-config.cmake.in package/rulenav-config.cmake @ONLY)
write_basic_package_version_file(package/rulenav-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/rulenav-config.cmake
              ${PROJECT_BINARY_DIR}/package/rulenav-config-version.cmake
              cmake/core.cmake cmake/pictures.cmake
        DESTINATION lib/cmake/rulenav)
install(EXPORT rulenav NAMESPACE rulenav:: FILE rulenav-targets.cmake DESTINATION lib/cmake/rulenav)

# The headers that the manual names, and those that they include.
set(wanted
    agents/agent.h benchmark/benchmark_io.h camera/image.h detection/builtin_reader.h eval/run.h eval/vector_env.h
    mapping/sign_watch.h metrics/metrics.h recording/router.h shield/make_shield.h)
set(installed)
while(wanted)
  list(POP_BACK wanted header)
  if(NOT header IN_LIST installed)
    list(APPEND installed ${header})
    cmake_path(GET header PARENT_PATH library)
    install(FILES src/rulenav/${header} DESTINATION include/rulenav/${library})
    file(STRINGS src/rulenav/${header} includes REGEX "^#include \"rulenav/")
    list(TRANSFORM includes REPLACE ".*\"rulenav/(.*)\".*" "\\1")
    list(APPEND wanted ${includes})
  endif()
endwhile()
