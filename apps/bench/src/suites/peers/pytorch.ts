/**
 * Follows `NUMPY_PEER`. `memmap` is the loop that most people write. `pinned` has 8 threads, each with a stream and two
 * pinned buffers that are allocated beforehand. Both keep their partial statistics on the device until the end.
 */
export const PYTORCH_PEER = `
READER_COUNT, PINNED_BYTES, MEMMAP_BYTES = 8, 2**24, 2**26

def find_pytorch_problem():
    global torch, readers
    try:
        import torch
    except ImportError as error:
        return str(error)
    if not torch.cuda.is_available():
        return "it finds no CUDA device"
    allocate = lambda: (torch.empty(PINNED_BYTES // 4, pin_memory=True), torch.cuda.Event())
    readers = [(torch.cuda.Stream(), [allocate(), allocate()]) for _ in range(READER_COUNT)]
    pools["readers"] = concurrent.futures.ThreadPoolExecutor(READER_COUNT)

def describe_tensor(x):
    return x.numel(), torch.stack([*torch.aminmax(x), *torch.var_mean(x, correction=0)])

def merge_tensors(parts):
    counts = [count for count, _ in parts]
    lows, highs, variances, means = torch.stack([part for _, part in parts]).double().cpu().numpy().T
    mean = np.average(means, weights=counts)
    return to_result(sum(counts), lows.min(), highs.max(), mean, np.average(variances + (means - mean) ** 2, weights=counts) ** 0.5)

def pytorch_memmap(path, output_path=None):
    a, step, parts = load(path), MEMMAP_BYTES // 4, []
    header_bytes = output_path and create_output(output_path, a)
    file = output_path and os.open(output_path, os.O_WRONLY)
    for offset in range(0, a.size, step):
        x = torch.from_numpy(a[offset : offset + step]).cuda()
        if output_path:
            os.pwrite(file, x.mul_(2).add_(1).cpu().numpy(), header_bytes + 4 * offset)
        else:
            parts.append(describe_tensor(x))
    return os.close(file) if output_path else merge_tensors(parts)

def pytorch_pinned(path, output_path=None):
    a, step = load(path), PINNED_BYTES // 4
    data_offset = os.path.getsize(path) - a.nbytes
    header_bytes = output_path and create_output(output_path, a)
    def run_reader(reader):
        (stream, buffers), parts = readers[reader], []
        with open(path, "rb", 0) as source, open(output_path or os.devnull, "r+b", 0) as target, torch.cuda.stream(stream):
            for turn, offset in enumerate(range(reader * step, a.size, READER_COUNT * step)):
                pinned, copied = buffers[turn % 2]
                host = pinned[: min(step, a.size - offset)]
                copied.synchronize()
                os.preadv(source.fileno(), [host.numpy()], data_offset + 4 * offset)
                x = host.to("cuda", non_blocking=True)
                copied.record()
                if output_path:
                    host.copy_(x.mul_(2).add_(1))
                    os.pwrite(target.fileno(), host.numpy(), header_bytes + 4 * offset)
                else:
                    parts.append(describe_tensor(x))
            stream.synchronize()
        return parts
    parts = [part for parts in pools["readers"].map(run_reader, range(READER_COUNT)) for part in parts]
    return None if output_path else merge_tensors(parts)
`;
