# The target `pages` fills this folder's build folder with all that a server needs.
configure_file(index.html . COPYONLY)
configure_file(page.js . COPYONLY)
add_custom_target(pages)

add_library(example_common STATIC ../common/app.c ../common/canvas.c ../common/font.c ../common/layer.c
            ../common/matrix.c window_canvas.c)
pawl_set_warnings(example_common)
target_include_directories(example_common PUBLIC ..)
target_link_libraries(example_common PUBLIC pawl::pawl)
pawl_add_shaders(example_common ../shaders/layer.vert ../shaders/layer.frag)

# add_page(name sources... SHADERS files in shaders/...) links <name>-jspi.js and <name>-asyncify.js, for index.html
# to choose from.
function(add_page name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SHADERS")
    add_library(${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
    pawl_set_warnings(${name})
    target_link_libraries(${name} PUBLIC example_common)
    list(TRANSFORM arg_SHADERS PREPEND ../shaders/)
    pawl_add_shaders(${name} ${arg_SHADERS})
    foreach(waits IN ITEMS jspi asyncify)
        add_executable(${name}-${waits})
        target_link_libraries(${name}-${waits} PRIVATE ${name})
        target_link_options(${name}-${waits} PRIVATE -sFILESYSTEM=0)
        add_dependencies(pages ${name}-${waits})
    endforeach()
    set_target_properties(${name}-jspi PROPERTIES PAWL_JSPI ON)
endfunction()

add_page(demo ../demo.c ../demo_assets.c SHADERS demo.comp demo.vert demo.frag cover.vert demo_sky.frag)
add_page(cube ../cube.c SHADERS cube.vert cube.frag)
add_page(picking ../picking.c SHADERS picking.vert picking.frag)
pawl_add_shaders(picking ../shaders/picking.frag NAME picking_mark DEFINES MARK)
add_page(triangle triangle.c SHADERS triangle.vert triangle.frag)
