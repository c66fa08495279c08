// Comes between a user's preamble and a built-in program, and gives other names to those of the program's
// types and functions that users are likely to have too.
#pragma once

#define Bins clkit_Bins
#define Block clkit_Block
#define Cut clkit_Cut
#define Marks clkit_Marks
#define Partition clkit_Partition
#define Ranked clkit_Ranked
#define Runs clkit_Runs
#define Share clkit_Share
#define Slot clkit_Slot
#define Table clkit_Table
#define Term clkit_Term
#define Threshold clkit_Threshold
#define Vector clkit_Vector
#define add clkit_add
#define bin_of clkit_bin_of
#define blocked clkit_blocked
#define clear clkit_clear
#define combine clkit_combine
#define flush clkit_flush
#define ordered clkit_ordered
#define publish clkit_publish
#define striped clkit_striped
#define take clkit_take
