kernel void scale(global ulong *data, ulong factor) { data[get_global_id(0)] *= factor; }
