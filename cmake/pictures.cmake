# What the libraries that handle pictures and models depend on.
find_package(OpenCV 4 REQUIRED COMPONENTS core imgcodecs imgproc)
find_package(hwy REQUIRED)
find_package(JPEG REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(leveldb REQUIRED)
find_package(protobuf CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(pango REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(rsvg REQUIRED IMPORTED_TARGET librsvg-2.0)

# ONNX Runtime's own CMake target names the wrong include folder.
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h REQUIRED
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
add_library(rulenav::onnxruntime INTERFACE IMPORTED)
target_include_directories(rulenav::onnxruntime INTERFACE ${ONNXRUNTIME_INCLUDE_DIR})
target_link_libraries(rulenav::onnxruntime INTERFACE ${ONNXRUNTIME_LIBRARY})
