target_sources(clkit PRIVATE
    color_steps.cpp
    filter_steps.cpp
    frame.cpp
    geometry_steps.cpp
    pass_program.cpp
    pixel_chain.cpp
    planner.cpp
    program_text.cpp
    step_syntax.cpp
    step_table.cpp
    tile_layout.cpp
)
