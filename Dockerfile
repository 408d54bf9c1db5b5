FROM python:3.11-slim-bookworm

# Which build of PyTorch: cpu, or a CUDA version such as cu130 or cu126. Its wheels bring CUDA's libraries along.
ARG TORCH=cpu

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
COPY constraints.txt /tmp/constraints.txt
RUN pip install -c /tmp/constraints.txt --extra-index-url "https://download.pytorch.org/whl/${TORCH}" torch

COPY . /tmp/riffle
RUN pip install -c /tmp/constraints.txt "/tmp/riffle[export,cluster]" \
    && rm -r /tmp/riffle \
    && useradd --uid 1000 --create-home riffle \
    && install -d -o riffle -g riffle /data

USER 1000
WORKDIR /data
ENV RIFFLE_HOME=/data/workspace HF_HOME=/data/huggingface HF_HUB_DISABLE_TELEMETRY=1 PYTHONUNBUFFERED=1
# The image has no C compiler, which Triton needs for the kernels that PyTorch would hand to it.
ENV TORCH_DISABLE_NATIVE_JIT=1
VOLUME /data
EXPOSE 8400

HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8400/health', timeout=8)"]

ENTRYPOINT ["riffle"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8400", "--no-logins"]
