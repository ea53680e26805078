cmake_minimum_required(VERSION 3.28)
project(rulenav VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Fused multiply-adds would make stored results depend on the processor.
add_compile_options(-ffp-contract=off)
# GCC would spend a tenth of its time on keeping under a gigabyte.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
# Each library that is linked for nothing slows every start.
add_link_options(LINKER:--as-needed)

option(RULENAV_TESTS "Build the tests and the benchmark's trials" ON)
option(RULENAV_CORE_TESTS "Build the core's tests even without RULENAV_PICTURES" OFF)
option(RULENAV_BINDINGS "Build the Python module" OFF)
option(RULENAV_PICTURES "Build the program, and the libraries that need OpenCV or ONNX Runtime" ON)

include(cmake/core.cmake)
include(cmake/libraries.cmake)
include(cmake/install.cmake)

if(RULENAV_PICTURES)
  include(cmake/pictures.cmake)
endif()

# Each library uses only those above it. A robot links these:
rulenav_library(core USES nlohmann_json::nlohmann_json PRIVATE TBB::tbb rulenav::xxhash)
find_program(OSMIUM_PROGRAM osmium)
cmake_path(GET OSMIUM_PROGRAM PARENT_PATH tools)
set_source_files_properties(src/rulenav/core/build_paths.cc PROPERTIES COMPILE_DEFINITIONS
                            "RULENAV_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";RULENAV_TOOLS=\"${tools}\"")
target_compile_definitions(rulenav_core PRIVATE RULENAV_VERSION="${PROJECT_VERSION}")
find_package(Eigen3 REQUIRED NO_MODULE)
set(eigen $<BUILD_INTERFACE:Eigen3::Eigen>)
rulenav_library(streets USES rulenav::core PRIVATE ${eigen})
rulenav_library(rules USES rulenav::streets EMBEDS catalogue.json)
rulenav_library(osm USES rulenav::rules PRIVATE EXPAT::EXPAT LibArchive::LibArchive reproc++)
rulenav_library(routing USES rulenav::osm)
rulenav_library(camera PICTURES USES rulenav::streets opencv_core opencv_imgproc
                PRIVATE hwy::hwy opencv_imgcodecs JPEG::JPEG PkgConfig::exif PkgConfig::glib LibXml2::LibXml2)
rulenav_library(inference PICTURES transformer USES rulenav::camera rulenav::core PRIVATE rulenav::onnxruntime reproc++ ${eigen})
set_source_files_properties(src/rulenav/inference/transformer.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
rulenav_library(detection PICTURES tally USES rulenav::inference rulenav::rules
                EMBEDS weights/reader.json weights/detector.onnx weights/classifier.onnx weights/lights.onnx)
rulenav_library(association USES rulenav::inference rulenav::rules EMBEDS association.bin)
rulenav_library(mapping PICTURES adjustment facing given_streets held_bans loop_check map_report sign_layer
                sign_survey sign_track street_map street_memory
                USES rulenav::association rulenav::detection PRIVATE ${eigen})
find_path(CERES_INCLUDE_DIR ceres/tiny_solver.h REQUIRED)
target_include_directories(rulenav_mapping SYSTEM PRIVATE ${CERES_INCLUDE_DIR})
rulenav_library(shield USES rulenav::mapping EMBEDS prospects.bin)
rulenav_library(recording PICTURES USES rulenav::mapping rulenav::routing
                PRIVATE EXPAT::EXPAT Threads::Threads reproc++ yaml-cpp::yaml-cpp ${eigen})
set_source_files_properties(src/rulenav/recording/detail/egomotion.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)

# The simulator and the benchmark:
rulenav_library(net PICTURES chat_model token_budget USES rulenav::streets rulenav::inference PRIVATE cpr::cpr CURL::libcurl)
rulenav_library(vlm PICTURES question USES rulenav::mapping rulenav::net)
rulenav_library(zero_shot PICTURES USES rulenav::detection rulenav::net)
rulenav_library(sim USES rulenav::rules)
rulenav_library(metrics USES rulenav::sim)
rulenav_library(benchmark USES rulenav::osm rulenav::sim PRIVATE TBB::tbb LibArchive::LibArchive
                EMBEDS suites/suites.json suites/town-v1.json.bz2 suites/touchdown-v1.json.bz2
                       suites/map2seq-v1.json.bz2 suites/cities-v1.json.bz2)
rulenav_library(siting USES rulenav::benchmark)
rulenav_library(artwork PICTURES USES rulenav::camera rulenav::rules PRIVATE PkgConfig::pango PkgConfig::rsvg
                EMBEDS sign_parts.svg sign_designs.json mapillary_classes.json)
rulenav_library(panoramas PICTURES USES rulenav::camera PRIVATE leveldb::leveldb protobuf::libprotobuf)
rulenav_library(render PICTURES USES rulenav::artwork rulenav::panoramas rulenav::sim hwy::hwy
                EMBEDS landmark_parts.svg)
rulenav_library(inject PICTURES USES rulenav::benchmark rulenav::render rulenav::zero_shot EMBEDS vehicle_probe.json)
rulenav_library(sensors PICTURES conditions oracle sensors
                USES rulenav::inject rulenav::shield rulenav::siting rulenav::vlm rulenav::zero_shot
                EMBEDS reader_rates.json)
if(RULENAV_PICTURES)
  rulenav_embed_fingerprint(rulenav_sensors view_sources
                            artwork camera detection inject mapping/sign_watch.cc render sensors sim siting
                            streets)
endif()
rulenav_library(agents PICTURES agent follower teacher USES rulenav::net rulenav::sensors rulenav::sim
                EMBEDS llm_prompt.txt weights/orar.json weights/trained_on.txt weights/encoder.onnx weights/decoder.onnx
                       weights/landmark.json weights/landmark.onnx)
rulenav_library(questions PICTURES USES rulenav::agents rulenav::metrics)
rulenav_library(eval USES rulenav::agents rulenav::benchmark rulenav::metrics rulenav::sensors)
if(NOT RULENAV_PICTURES)
  target_compile_definitions(rulenav_eval PRIVATE RULENAV_NO_PICTURES)
endif()
rulenav_library(report USES rulenav::eval
                EMBEDS head.html page.html page.css elements.js results.js exports.js streets.js map.js beliefs.js sketch.js
                       replay.js comparison.js viewer.js pictures.js review.html review.css review.js review_map.js)

if(RULENAV_TESTS AND (RULENAV_PICTURES OR RULENAV_CORE_TESTS))
  find_package(Catch2 3 REQUIRED)
  enable_testing()
  include(Catch)
  get_property(plain GLOBAL PROPERTY plain_sources)
  rulenav_tests(rulenav_tests core ${plain})
endif()
if(NOT RULENAV_PICTURES)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
rulenav_library(app USES rulenav::questions rulenav::recording rulenav::report PRIVATE indicators::indicators)
add_executable(rulenav src/cli/main.cc)
target_link_libraries(rulenav PRIVATE rulenav::app CLI11::CLI11)
set_target_properties(rulenav PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS rulenav)

# Optimising takes most of a build's time, so only the tightest loops get -O3.
rulenav_optimise(-O2 association benchmark core eval mapping routing rules shield)
rulenav_optimise(-O1 agents inference osm panoramas siting)
rulenav_optimise(-Og app net questions recording report vlm zero_shot)
target_compile_options(rulenav PRIVATE -Og)

if(RULENAV_BINDINGS)
  include(cmake/python.cmake)
endif()

if(RULENAV_TESTS)
  get_property(others GLOBAL PROPERTY all_sources)
  list(REMOVE_ITEM others ${plain})
  rulenav_tests(rulenav_picture_tests pictures src/rulenav/testing/picture_fixtures.cc ${others})

  file(GLOB trials CONFIGURE_DEPENDS bench/trials/*.cc)
  add_executable(rulenav_trials ${trials})
  # Only the fuzz preset builds it, and only `test_packages.py` the examples. Lint reads them all.
  add_executable(rulenav_fuzz EXCLUDE_FROM_ALL fuzz/parsers.cc)
  target_link_options(rulenav_fuzz PRIVATE -fsanitize=fuzzer)
  add_library(rulenav_examples OBJECT EXCLUDE_FROM_ALL examples/shielded_agent/main.cc examples/robot/main.cc)
  set_target_properties(rulenav_examples PROPERTIES UNITY_BUILD OFF)
  foreach(program IN ITEMS trials fuzz examples)
    target_link_libraries(rulenav_${program} PRIVATE rulenav::eval rulenav::questions rulenav::recording)
  endforeach()
endif()
