# rulenav_library(NAME [USES ...] [PRIVATE ...] [EMBEDS ...]) makes rulenav::NAME of the folder
# src/rulenav/NAME. Each file of EMBEDS, say page.html, becomes rulenav::embedded::page_html().
function(rulenav_library name)
  cmake_parse_arguments(arg "" "" "USES;PRIVATE;EMBEDS" ${ARGN})
  set(folder ${PROJECT_SOURCE_DIR}/src/rulenav/${name})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "_test\\.cc$")

  foreach(file IN LISTS arg_EMBEDS)
    string(MAKE_C_IDENTIFIER ${file} symbol)
    file(READ ${folder}/${file} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cc.in embedded/${symbol}.cc @ONLY)
    list(APPEND sources ${PROJECT_BINARY_DIR}/embedded/${symbol}.cc)
  endforeach()

  add_library(rulenav_${name} STATIC ${sources})
  add_library(rulenav::${name} ALIAS rulenav_${name})
  target_include_directories(rulenav_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(rulenav_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
