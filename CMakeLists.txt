cmake_minimum_required(VERSION 3.28)
project(rulenav VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Fused multiply-adds would make stored results depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)

option(RULENAV_TESTS "Build the tests and the speed benchmark" ON)
option(RULENAV_PICTURES "Build the program, and the libraries that need OpenCV or ONNX Runtime" ON)

find_package(CLI11 REQUIRED)
find_package(cpr REQUIRED)
find_package(CURL REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

include(cmake/libraries.cmake)

rulenav_library(core USES nlohmann_json::nlohmann_json
                PRIVATE cpr::cpr CURL::libcurl TBB::tbb ${XXHASH_LIBRARY})
target_include_directories(rulenav_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(rulenav_core PRIVATE RULENAV_VERSION="${PROJECT_VERSION}")
rulenav_library(streets USES rulenav::core)
rulenav_library(rules USES rulenav::streets EMBEDS catalogue.json)
rulenav_library(sim USES rulenav::rules)
rulenav_library(metrics USES rulenav::sim)
rulenav_library(benchmark USES rulenav::sim PRIVATE TBB::tbb)
rulenav_library(sight USES rulenav::rules)
rulenav_library(shield USES rulenav::rules)
rulenav_library(agents USES rulenav::sim)
rulenav_library(eval USES rulenav::agents rulenav::benchmark rulenav::metrics rulenav::shield
                          rulenav::sight)
rulenav_library(report USES rulenav::eval EMBEDS page.html page.css results.js map.js pictures.js)

if(NOT RULENAV_PICTURES)
  return()
endif()

include(cmake/pictures.cmake)
rulenav_library(imaging USES rulenav::rules opencv_core opencv_imgproc
                PRIVATE JPEG::JPEG PNG::PNG PkgConfig::exif PkgConfig::rsvg leveldb::leveldb
                        protobuf::libprotobuf
                EMBEDS sign_parts.svg sign_designs.json mapillary_classes.json)

rulenav_library(render USES rulenav::imaging)
rulenav_library(inject USES rulenav::benchmark rulenav::render)
rulenav_library(models USES rulenav::inject PRIVATE onnxruntime reproc++)
set_source_files_properties(src/rulenav/models/worker.cc PROPERTIES
                            COMPILE_DEFINITIONS RULENAV_CHECKOUT="${PROJECT_SOURCE_DIR}")
rulenav_library(perception USES rulenav::models rulenav::sight
                EMBEDS weights/reader.json weights/detector.onnx weights/classifier.onnx)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cc)
add_executable(rulenav ${cli_sources})
target_link_libraries(rulenav PRIVATE rulenav::perception rulenav::report CLI11::CLI11
                                      indicators::indicators)
# The commands only parse and print.
target_compile_options(rulenav PRIVATE $<$<CONFIG:Release>:-O1>)

if(RULENAV_TESTS)
  find_package(Catch2 3 REQUIRED)
  enable_testing()
  include(Catch)

  rulenav_tests(rulenav_tests LABEL core FIXTURES fixtures.cc
                OF core streets rules sim metrics benchmark sight shield agents eval report)
  rulenav_tests(rulenav_picture_tests LABEL pictures FIXTURES fixtures.cc picture_fixtures.cc
                OF imaging render inject models perception)
  target_link_libraries(rulenav_picture_tests PRIVATE rulenav::eval)

  add_executable(rulenav_speed bench/speed.cc)
  target_link_libraries(rulenav_speed PRIVATE rulenav::eval)
  add_executable(rulenav_picture_trials bench/picture_trials.cc)
  target_link_libraries(rulenav_picture_trials PRIVATE rulenav::perception)
endif()
