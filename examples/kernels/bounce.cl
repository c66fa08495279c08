#include "ball.h"

/// Moves each ball, and reflects it from the floor at y = 0.
kernel void advance(global struct Ball* balls, struct World world) {
    global struct Ball* ball = &balls[get_global_id(0)];
    ball->velocity += world.gravity * world.time_step;
    ball->position += ball->velocity * world.time_step;
    if (ball->position.y < ball->radius && ball->velocity.y < 0) {
        ball->velocity.y = -ball->velocity.y;
        ++ball->bounces;
    }
}
