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
