from bot.memory import available_memory


def test_a_containers_limit_counts_and_its_file_cache_does_not(tmp_path):
    (tmp_path / "memory.stat").write_text("anon 300\nfile 600\n")
    (tmp_path / "memory.max").write_text("1000\n")
    assert available_memory(tmp_path) == 700
    (tmp_path / "memory.max").write_text("max\n")
    assert available_memory(tmp_path) > 1000
