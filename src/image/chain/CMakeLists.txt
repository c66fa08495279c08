target_sources(clkit PRIVATE
    color_steps.cpp
    filter_steps.cpp
    frame.cpp
    geometry_steps.cpp
    pass_program.cpp
    pixel_chain.cpp
    planner.cpp
    step_syntax.cpp
    step_table.cpp
    strips/filter_file.cpp
    strips/needed_rows.cpp
    strips/outcome.cpp
    strips/pipeline.cpp
    strips/read_ahead.cpp
    strips/row_window.cpp
    tile_layout.cpp
)
