// On a laptop with two GPUs, the drivers of NVIDIA and AMD give OpenGL the weak one, unless the program
// exports these variables. OpenCL would then have to use the weak one too, or copy each frame to it.

#include <windows.h>

__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
