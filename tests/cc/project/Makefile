# The same project, as a hand-written Makefile: nvcc compiles, and the C++ compiler links.
CUDA_HOME ?= /usr/local/cuda
NVCCFLAGS = -O3 -m64 -gencode arch=compute_60,code=sm_60 -Xptxas -v -Xcompiler -Wall,-fPIC
KERNELS = main.o scale.o sum.o

program: $(KERNELS) linked.o devices.o
	$(CXX) $^ -o $@ -L$(CUDA_HOME)/lib64 -lcudart

linked.o: $(KERNELS)
	nvcc $(NVCCFLAGS) -dlink $^ -o $@

%.o: %.cu parts.h
	nvcc $(NVCCFLAGS) -dc $< -o $@

devices.o: CPPFLAGS = -I$(CUDA_HOME)/include
