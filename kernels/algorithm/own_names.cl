// Comes between a user's preamble and a built-in program, and gives other names to those of the program's
// types and functions that users are likely to have too.
#pragma once

#define Block clkit_Block
#define Ranked clkit_Ranked
#define Runs clkit_Runs
#define Slot clkit_Slot
#define Vector clkit_Vector
#define blocked clkit_blocked
#define combine clkit_combine
#define publish clkit_publish
#define striped clkit_striped
