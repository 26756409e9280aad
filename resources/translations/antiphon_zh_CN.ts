<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>Activity</name>
    <message>
      <source>Another tab is reading the same text, and this one will share it.</source>
      <translation>另一个标签页正在读取相同的文本，本标签页将与其共用。</translation>
    </message>
    <message>
      <source>Loading {model}…</source>
      <translation>正在加载 {model}…</translation>
    </message>
    <message>
      <source>Paused to leave room for other tabs. It resumes by itself.</source>
      <translation>已暂停，为其他标签页腾出空间。稍后会自动继续。</translation>
    </message>
    <message>
      <source>Preparing…</source>
      <translation>正在准备…</translation>
    </message>
    <message>
      <source>Reading {done} of {total} tokens</source>
      <translation>正在读取：{done} / {total} 个词元</translation>
    </message>
    <message>
      <source>Restoring this chat from the disk cache…</source>
      <translation>正在从磁盘缓存恢复此对话…</translation>
    </message>
    <message>
      <source>Waiting for another reply to end: every sequence ID is in use.</source>
      <translation>正在等待其他回复结束：序列 ID 已全部占用。</translation>
    </message>
    <message>
      <source>Waiting for another reply to end: the pool is full.</source>
      <translation>正在等待其他回复结束：缓存池已满。</translation>
    </message>
    <message>
      <source>Waiting for its turn…</source>
      <translation>正在排队…</translation>
    </message>
    <message>
      <source>{minutes} min left</source>
      <translation>还剩 {minutes} 分钟</translation>
    </message>
    <message>
      <source>{seconds} s left</source>
      <translation>还剩 {seconds} 秒</translation>
    </message>
  </context>
  <context>
    <name>AnswerList</name>
    <message>
      <source>Answers</source>
      <translation>回答</translation>
    </message>
  </context>
  <context>
    <name>AnswersBoard</name>
    <message>
      <source>Drop a document here and type a question on each line. It is read only once.</source>
      <translation>把文档拖到这里，每行输入一个问题。文档只需读取一次。</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>One document, many questions</source>
      <translation>一份文档，多个问题</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open the selected answer as a tab</source>
      <translation>在标签页中打开所选回答</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>Thinking…</source>
      <translation>正在思考…</translation>
    </message>
    <message>
      <source>{done} of {count} answered</source>
      <translation>已回答 {done} / {count}</translation>
    </message>
  </context>
  <context>
    <name>ApiDialog</name>
    <message>
      <source> s</source>
      <translation> 秒</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Copy the address</source>
      <translation>复制地址</translation>
    </message>
    <message>
      <source>Copy the key</source>
      <translation>复制密钥</translation>
    </message>
    <message>
      <source>Disk cache</source>
      <translation>磁盘缓存</translation>
    </message>
    <message>
      <source>Give this and the key to any editor or script that works with OpenAI.</source>
      <translation>把此地址和密钥填入任何兼容 OpenAI 的编辑器或脚本。</translation>
    </message>
    <message>
      <source>Key</source>
      <translation>密钥</translation>
    </message>
    <message>
      <source>Let programs on this computer use my models</source>
      <translation>允许本机程序使用我的模型</translation>
    </message>
    <message>
      <source>Let their prompts be written to disk</source>
      <translation>允许把它们的提示词写入磁盘</translation>
    </message>
    <message>
      <source>Local API</source>
      <translation>本地 API</translation>
    </message>
    <message>
      <source>Longest time for a request</source>
      <translation>单个请求的最长时间</translation>
    </message>
    <message>
      <source>New key</source>
      <translation>更换密钥</translation>
    </message>
    <message>
      <source>Not running</source>
      <translation>未运行</translation>
    </message>
    <message>
      <source>Port</source>
      <translation>端口</translation>
    </message>
    <message>
      <source>Recent requests</source>
      <translation>最近的请求</translation>
    </message>
    <message>
      <source>Set by {variable}.</source>
      <translation>由 {variable} 设定。</translation>
    </message>
    <message>
      <source>Show the key</source>
      <translation>显示密钥</translation>
    </message>
    <message>
      <source>Shown once the API is on</source>
      <translation>开启 API 后显示</translation>
    </message>
    <message>
      <source>The old key stops working at once.</source>
      <translation>旧密钥会立即失效。</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
  </context>
  <context>
    <name>Attachment</name>
    <message>
      <source>Page {pages} has no text that can be read.</source>
      <translation>第 {pages} 页没有可读取的文字。</translation>
    </message>
    <message>
      <source>Pages {pages} have no text that can be read.</source>
      <translation>第 {pages} 页没有可读取的文字。</translation>
    </message>
    <message>
      <source>{count} characters</source>
      <translation>{count} 个字符</translation>
    </message>
    <message>
      <source>{tokens} tokens, only {room} fit</source>
      <translation>{tokens} 个词元，只能容纳 {room} 个</translation>
    </message>
    <message>
      <source>{tokens} tokens, room for {room}</source>
      <translation>{tokens} 个词元，可容纳 {room} 个</translation>
    </message>
  </context>
  <context>
    <name>ChatPane</name>
    <message>
      <source>Kept warm</source>
      <translation>已保留缓存</translation>
    </message>
    <message>
      <source>New chat</source>
      <translation>新对话</translation>
    </message>
    <message>
      <source>Send a message</source>
      <translation>发送消息</translation>
    </message>
    <message>
      <source>System prompt</source>
      <translation>系统提示词</translation>
    </message>
    <message>
      <source>Type below, or drop a document here to ask about it.</source>
      <translation>在下方输入，或把文档拖到这里来提问。</translation>
    </message>
    <message>
      <source>What is on your mind?</source>
      <translation>想聊点什么？</translation>
    </message>
  </context>
  <context>
    <name>ChatTabs</name>
    <message>
      <source>Nothing was sent, since “{title}” is still busy. Stop it or wait.</source>
      <translation>“{title}”仍在回复，因此没有发送。请停止它或稍候。</translation>
    </message>
  </context>
  <context>
    <name>ChatTree</name>
    <message>
      <source>Create</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Move to folder</source>
      <translation>移到文件夹</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>New folder</source>
      <translation>新建文件夹</translation>
    </message>
    <message>
      <source>New folder…</source>
      <translation>新建文件夹…</translation>
    </message>
    <message>
      <source>No folder</source>
      <translation>移出文件夹</translation>
    </message>
    <message>
      <source>Pin</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Remove the folder, keep its chats</source>
      <translation>移除文件夹，保留其中的对话</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Unpin</source>
      <translation>取消置顶</translation>
    </message>
  </context>
  <context>
    <name>ChatView</name>
    <message>
      <source>Answer this message</source>
      <translation>回答这条消息</translation>
    </message>
    <message>
      <source>Deleted the message and {count} more that followed from it.</source>
      <translation>已删除该消息及其后的 {count} 条消息。</translation>
    </message>
    <message>
      <source>Deleted the message.</source>
      <translation>已删除该消息。</translation>
    </message>
    <message>
      <source>Messages</source>
      <translation>消息</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>{title} (fork)</source>
      <translation>{title}（分支）</translation>
    </message>
  </context>
  <context>
    <name>Chip</name>
    <message>
      <source>Preview {name}</source>
      <translation>预览 {name}</translation>
    </message>
    <message>
      <source>Remove {name}</source>
      <translation>移除 {name}</translation>
    </message>
  </context>
  <context>
    <name>Chips</name>
    <message>
      <source>Attachments</source>
      <translation>附件</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
  </context>
  <context>
    <name>CommandAction</name>
    <message>
      <source>Add a pane to the comparison</source>
      <translation>向对比中添加窗格</translation>
    </message>
    <message>
      <source>Attach files…</source>
      <translation>添加附件…</translation>
    </message>
    <message>
      <source>Chat settings</source>
      <translation>对话设置</translation>
    </message>
    <message>
      <source>Continue the last reply</source>
      <translation>继续上一条回复</translation>
    </message>
    <message>
      <source>Delete the last message</source>
      <translation>删除最后一条消息</translation>
    </message>
    <message>
      <source>Edit my last message</source>
      <translation>编辑我的上一条消息</translation>
    </message>
    <message>
      <source>Export the answers…</source>
      <translation>导出回答…</translation>
    </message>
    <message>
      <source>Find in this chat</source>
      <translation>在此对话中查找</translation>
    </message>
    <message>
      <source>Find next</source>
      <translation>查找下一个</translation>
    </message>
    <message>
      <source>Find previous</source>
      <translation>查找上一个</translation>
    </message>
    <message>
      <source>Fork into a new tab</source>
      <translation>分支到新标签页</translation>
    </message>
    <message>
      <source>Go to the composer</source>
      <translation>转到输入框</translation>
    </message>
    <message>
      <source>Go to the messages</source>
      <translation>转到消息</translation>
    </message>
    <message>
      <source>Keep warm</source>
      <translation>保留缓存</translation>
    </message>
    <message>
      <source>Regenerate the last reply</source>
      <translation>重新生成上一条回复</translation>
    </message>
    <message>
      <source>Restore deleted messages</source>
      <translation>恢复已删除的消息</translation>
    </message>
    <message>
      <source>Send to all visible tabs</source>
      <translation>发送到所有可见标签页</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
  </context>
  <context>
    <name>Commands</name>
    <message>
      <source>Copy link</source>
      <translation>复制链接</translation>
    </message>
    <message>
      <source>Copy selection</source>
      <translation>复制所选内容</translation>
    </message>
  </context>
  <context>
    <name>CompareColumn</name>
    <message>
      <source>Give this pane its own preset, system prompt, seed or model.</source>
      <translation>为此窗格单独设置预设、系统提示词、种子或模型。</translation>
    </message>
    <message>
      <source>Go on with this one in a normal tab</source>
      <translation>在普通标签页中继续这一个</translation>
    </message>
    <message>
      <source>Keep</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Keep pane {letter}</source>
      <translation>保留窗格 {letter}</translation>
    </message>
    <message>
      <source>Remove pane {letter}</source>
      <translation>移除窗格 {letter}</translation>
    </message>
    <message>
      <source>Remove this pane</source>
      <translation>移除此窗格</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Settings of pane {letter}</source>
      <translation>窗格 {letter} 的设置</translation>
    </message>
  </context>
  <context>
    <name>ComparePane</name>
    <message>
      <source>Add a pane</source>
      <translation>添加窗格</translation>
    </message>
    <message>
      <source>New comparison</source>
      <translation>新对比</translation>
    </message>
    <message>
      <source>Pane</source>
      <translation>窗格</translation>
    </message>
    <message>
      <source>Send a message to every pane</source>
      <translation>向所有窗格发送消息</translation>
    </message>
    <message>
      <source>That pane is now a chat in the sidebar.</source>
      <translation>该窗格已成为侧边栏中的独立对话。</translation>
    </message>
  </context>
  <context>
    <name>Comparison</name>
    <message>
      <source>Model defaults</source>
      <translation>模型默认值</translation>
    </message>
    <message>
      <source>Random seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>The same as the others</source>
      <translation>与其他窗格相同</translation>
    </message>
    <message>
      <source>Thinking off</source>
      <translation>思考已关闭</translation>
    </message>
    <message>
      <source>Thinking on</source>
      <translation>思考已开启</translation>
    </message>
  </context>
  <context>
    <name>Composer</name>
    <message>
      <source>Attach files</source>
      <translation>添加附件</translation>
    </message>
    <message>
      <source>Message</source>
      <translation>消息</translation>
    </message>
    <message>
      <source>Pasted text</source>
      <translation>粘贴的文本</translation>
    </message>
    <message>
      <source>Pictures cannot be attached. Attach text, PDF or DOCX.</source>
      <translation>无法附加图片。请附加文本、PDF 或 DOCX。</translation>
    </message>
    <message>
      <source>Send</source>
      <translation>发送</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>{name} is still being read. Send again once it is attached.</source>
      <translation>{name} 仍在读取中。请在附加完成后再发送。</translation>
    </message>
  </context>
  <context>
    <name>ContextMeter</name>
    <message>
      <source>Context in use</source>
      <translation>已用上下文</translation>
    </message>
    <message>
      <source>{used} of {limit} tokens of context in use</source>
      <translation>已用上下文：{used} / {limit} 个词元</translation>
    </message>
  </context>
  <context>
    <name>CopyField</name>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
  </context>
  <context>
    <name>Dashboard</name>
    <message>
      <source>Dashboard</source>
      <translation>仪表盘</translation>
    </message>
    <message>
      <source>Decode steps</source>
      <translation>解码步</translation>
    </message>
    <message>
      <source>Each column is one pass through the model, shared by the tabs whose colours it has. Pale blocks are prompts being read.</source>
      <translation>每一列是模型的一次计算，由对应颜色的标签页共同完成。浅色块表示正在读取提示词。</translation>
    </message>
    <message>
      <source>KV pool</source>
      <translation>KV 缓存池</translation>
    </message>
    <message>
      <source>Model whose pool is shown</source>
      <translation>显示哪个模型的缓存池</translation>
    </message>
    <message>
      <source>No model is loaded.</source>
      <translation>尚未加载模型。</translation>
    </message>
    <message>
      <source>Process memory</source>
      <translation>进程内存</translation>
    </message>
    <message>
      <source>Sequences</source>
      <translation>序列</translation>
    </message>
    <message>
      <source>Tokens a second</source>
      <translation>每秒词元数</translation>
    </message>
    <message>
      <source>batch of {tabs} · {ms:,.0f} ms</source>
      <translation>每批 {tabs} 个 · {ms:,.0f} 毫秒</translation>
    </message>
    <message>
      <source>tokens a second, all tabs</source>
      <translation>词元/秒，所有标签页合计</translation>
    </message>
    <message>
      <source>{cells:,} cells shared</source>
      <translation>共用 {cells:,} 个单元</translation>
    </message>
    <message>
      <source>{held} of {total} IDs</source>
      <translation>{held} / {total} 个 ID</translation>
    </message>
    <message>
      <source>{used:,} of {total:,} cells</source>
      <translation>{used:,} / {total:,} 个单元</translation>
    </message>
    <message>
      <source>{used} of {total}</source>
      <translation>{used} / {total}</translation>
    </message>
  </context>
  <context>
    <name>Dock</name>
    <message>
      <source>Close tab</source>
      <translation>关闭标签页</translation>
    </message>
    <message>
      <source>{title} (new reply)</source>
      <translation>{title}（有新回复）</translation>
    </message>
    <message>
      <source>{title} (replying)</source>
      <translation>{title}（正在回复）</translation>
    </message>
  </context>
  <context>
    <name>FindBar</name>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Find in chat</source>
      <translation>在对话中查找</translation>
    </message>
    <message>
      <source>Next match</source>
      <translation>下一个匹配项</translation>
    </message>
    <message>
      <source>Previous match</source>
      <translation>上一个匹配项</translation>
    </message>
  </context>
  <context>
    <name>Grid</name>
    <message>
      <source>New chat here</source>
      <translation>在此新建对话</translation>
    </message>
  </context>
  <context>
    <name>MainWindow</name>
    <message>
      <source>Chat</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Closed chat</source>
      <translation>已关闭的对话</translation>
    </message>
  </context>
  <context>
    <name>Menus</name>
    <message>
      <source>&amp;Chat</source>
      <translation>对话(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Tabs</source>
      <translation>标签页(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>Arrange as a grid</source>
      <translation>排列为网格</translation>
    </message>
    <message>
      <source>Close other tabs</source>
      <translation>关闭其他标签页</translation>
    </message>
    <message>
      <source>Close tab</source>
      <translation>关闭标签页</translation>
    </message>
    <message>
      <source>Command palette…</source>
      <translation>命令面板…</translation>
    </message>
    <message>
      <source>Compare side by side</source>
      <translation>并排对比</translation>
    </message>
    <message>
      <source>Dashboard</source>
      <translation>仪表盘</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Export everything…</source>
      <translation>全部导出…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Gather into one pane</source>
      <translation>合并到一个窗格</translation>
    </message>
    <message>
      <source>Import chats from a file…</source>
      <translation>从文件导入对话…</translation>
    </message>
    <message>
      <source>Import chats from a folder…</source>
      <translation>从文件夹导入对话…</translation>
    </message>
    <message>
      <source>Larger text</source>
      <translation>放大文字</translation>
    </message>
    <message>
      <source>New chat</source>
      <translation>新对话</translation>
    </message>
    <message>
      <source>Next tab</source>
      <translation>下一个标签页</translation>
    </message>
    <message>
      <source>One document, many questions</source>
      <translation>一份文档，多个问题</translation>
    </message>
    <message>
      <source>Previous tab</source>
      <translation>上一个标签页</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Reopen closed tab</source>
      <translation>重新打开关闭的标签页</translation>
    </message>
    <message>
      <source>Search chats</source>
      <translation>搜索对话</translation>
    </message>
    <message>
      <source>Settings…</source>
      <translation>设置…</translation>
    </message>
    <message>
      <source>Sidebar</source>
      <translation>侧边栏</translation>
    </message>
    <message>
      <source>Smaller text</source>
      <translation>缩小文字</translation>
    </message>
    <message>
      <source>Split down</source>
      <translation>向下拆分</translation>
    </message>
    <message>
      <source>Split right</source>
      <translation>向右拆分</translation>
    </message>
    <message>
      <source>Usual text size</source>
      <translation>默认文字大小</translation>
    </message>
  </context>
  <context>
    <name>MessageEditor</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Editing the reply</source>
      <translation>正在编辑回复</translation>
    </message>
    <message>
      <source>Editing your message</source>
      <translation>正在编辑你的消息</translation>
    </message>
    <message>
      <source>New version of the message</source>
      <translation>消息的新版本</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
  </context>
  <context>
    <name>ModelLoader</name>
    <message>
      <source>Antiphon did not close normally last time, so {name} was not loaded again.</source>
      <translation>Antiphon 上次没有正常关闭，因此没有再次加载 {name}。</translation>
    </message>
    <message>
      <source>Choose a model</source>
      <translation>选择模型</translation>
    </message>
    <message>
      <source>GGUF models (*.gguf *.GGUF);;All files (*)</source>
      <translation>GGUF 模型 (*.gguf *.GGUF);;所有文件 (*)</translation>
    </message>
    <message>
      <source>Load it</source>
      <translation>加载它</translation>
    </message>
  </context>
  <context>
    <name>ModelMenu</name>
    <message>
      <source>&amp;Model</source>
      <translation>模型(&amp;M)</translation>
    </message>
    <message>
      <source>Cancel loading</source>
      <translation>取消加载</translation>
    </message>
    <message>
      <source>Download a starter</source>
      <translation>下载入门模型</translation>
    </message>
    <message>
      <source>Load options for {name}…</source>
      <translation>{name} 的加载选项…</translation>
    </message>
    <message>
      <source>Open a model file…</source>
      <translation>打开模型文件…</translation>
    </message>
    <message>
      <source>Unload {name}</source>
      <translation>卸载 {name}</translation>
    </message>
    <message>
      <source>{name} (loaded)</source>
      <translation>{name}（已加载）</translation>
    </message>
  </context>
  <context>
    <name>ModelStatus</name>
    <message>
      <source>Choose a model</source>
      <translation>选择模型</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Not loaded</source>
      <translation>未加载</translation>
    </message>
    <message>
      <source>Ready</source>
      <translation>就绪</translation>
    </message>
    <message>
      <source>{count} more loaded</source>
      <translation>另有 {count} 个已加载</translation>
    </message>
    <message>
      <source>{tokens:,} tokens a chat</source>
      <translation>每个对话 {tokens:,} 个词元</translation>
    </message>
  </context>
  <context>
    <name>Notice</name>
    <message>
      <source>Choose a model…</source>
      <translation>选择模型…</translation>
    </message>
    <message>
      <source>Choose a template…</source>
      <translation>选择模板…</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭提示</translation>
    </message>
    <message>
      <source>Edit sampling</source>
      <translation>修改采样设置</translation>
    </message>
    <message>
      <source>Load options…</source>
      <translation>加载选项…</translation>
    </message>
    <message>
      <source>Notice</source>
      <translation>提示</translation>
    </message>
    <message>
      <source>Use a larger pool</source>
      <translation>使用更大的缓存池</translation>
    </message>
  </context>
  <context>
    <name>OptionsDialog</name>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Beyond {tokens:,} tokens, replies get worse.</source>
      <translation>超过 {tokens:,} 个词元后，回复质量会下降。</translation>
    </message>
    <message>
      <source>Chat template</source>
      <translation>对话模板</translation>
    </message>
    <message>
      <source>Choose a chat template</source>
      <translation>选择对话模板</translation>
    </message>
    <message>
      <source>Choose a file…</source>
      <translation>选择文件…</translation>
    </message>
    <message>
      <source>Context size (KV pool)</source>
      <translation>上下文大小（KV 缓存池）</translation>
    </message>
    <message>
      <source>GPU layers</source>
      <translation>GPU 层数</translation>
    </message>
    <message>
      <source>How many tabs can reply at once.</source>
      <translation>可同时回复的标签页数量。</translation>
    </message>
    <message>
      <source>Jinja templates (*.jinja *.j2 *.txt);;All files (*)</source>
      <translation>Jinja 模板 (*.jinja *.j2 *.txt);;所有文件 (*)</translation>
    </message>
    <message>
      <source>Load</source>
      <translation>加载</translation>
    </message>
    <message>
      <source>Load options</source>
      <translation>加载选项</translation>
    </message>
    <message>
      <source>Now: {cells:,} cells, {sequences} sequence IDs, {threads} threads, {layers} GPU layers.</source>
      <translation>当前：{cells:,} 个单元，{sequences} 个序列 ID，{threads} 个线程，{layers} 个 GPU 层。</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Run past the trained length</source>
      <translation>允许超过训练长度</translation>
    </message>
    <message>
      <source>Sequence IDs</source>
      <translation>序列 ID 数</translation>
    </message>
    <message>
      <source>Takes {size}.</source>
      <translation>占用 {size}。</translation>
    </message>
    <message>
      <source>The model's own</source>
      <translation>模型自带</translation>
    </message>
    <message>
      <source>The one from your file</source>
      <translation>来自你的文件</translation>
    </message>
    <message>
      <source>Threads</source>
      <translation>线程数</translation>
    </message>
    <message>
      <source>Tokens, for all tabs together.</source>
      <translation>所有标签页合计的词元数。</translation>
    </message>
  </context>
  <context>
    <name>OutputForm</name>
    <message>
      <source>Free text</source>
      <translation>自由文本</translation>
    </message>
    <message>
      <source>JSON that follows a schema</source>
      <translation>符合 Schema 的 JSON</translation>
    </message>
    <message>
      <source>Reply format</source>
      <translation>回复格式</translation>
    </message>
    <message>
      <source>Text that follows a grammar</source>
      <translation>符合语法的文本</translation>
    </message>
  </context>
  <context>
    <name>Palette</name>
    <message>
      <source>Command palette</source>
      <translation>命令面板</translation>
    </message>
    <message>
      <source>Matches</source>
      <translation>匹配项</translation>
    </message>
    <message>
      <source>Type a command or a chat's title</source>
      <translation>输入命令或对话标题</translation>
    </message>
  </context>
  <context>
    <name>PoolMap</name>
    <message>
      <source>Free cells</source>
      <translation>空闲单元</translation>
    </message>
    <message>
      <source>{cells:,} cells of:</source>
      <translation>{cells:,} 个单元，属于：</translation>
    </message>
    <message>
      <source>{cells:,} cells, computed once and shared by:</source>
      <translation>{cells:,} 个单元，只计算一次，由以下对话共用：</translation>
    </message>
  </context>
  <context>
    <name>PresetForm</name>
    <message>
      <source>Custom</source>
      <translation>自定义</translation>
    </message>
    <message>
      <source>Delete this preset</source>
      <translation>删除此预设</translation>
    </message>
    <message>
      <source>Model defaults</source>
      <translation>模型默认值</translation>
    </message>
    <message>
      <source>Name of the preset</source>
      <translation>预设名称</translation>
    </message>
    <message>
      <source>Name the preset, then press Enter</source>
      <translation>输入预设名称，然后按回车键</translation>
    </message>
    <message>
      <source>Preset</source>
      <translation>预设</translation>
    </message>
    <message>
      <source>Preset deleted.</source>
      <translation>预设已删除。</translation>
    </message>
    <message>
      <source>Preset replaced.</source>
      <translation>预设已替换。</translation>
    </message>
    <message>
      <source>Save as a preset</source>
      <translation>保存为预设</translation>
    </message>
    <message>
      <source>Settings replaced.</source>
      <translation>设置已替换。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
  </context>
  <context>
    <name>Preview</name>
    <message>
      <source>Attachment</source>
      <translation>附件</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>First page</source>
      <translation>起始页</translation>
    </message>
    <message>
      <source>Last page</source>
      <translation>结束页</translation>
    </message>
    <message>
      <source>Pages</source>
      <translation>页码</translation>
    </message>
    <message>
      <source>The preview ends after {shown} characters. All {count} are attached.</source>
      <translation>预览只显示前 {shown} 个字符。全部 {count} 个字符均已附加。</translation>
    </message>
    <message>
      <source>The text that the model will read</source>
      <translation>模型将读到的文本</translation>
    </message>
    <message>
      <source>of {count}</source>
      <translation>共 {count} 页</translation>
    </message>
    <message>
      <source>to</source>
      <translation>至</translation>
    </message>
  </context>
  <context>
    <name>Problem</name>
    <message>
      <source>/v1/models lists them.</source>
      <translation>/v1/models 会列出它们。</translation>
    </message>
    <message>
      <source>A grammar cannot be used together with tools.</source>
      <translation>语法不能与工具同时使用。</translation>
    </message>
    <message>
      <source>A last message from the assistant is continued, which a tool call cannot be.</source>
      <translation>最后一条助手消息会被续写，而工具调用无法续写。</translation>
    </message>
    <message>
      <source>A pool of {cells:,} cells cannot be allocated: it needs {needed:.1f} GB of memory, and {available:.1f} GB are free.</source>
      <translation>无法分配 {cells:,} 个单元的缓存池：需要 {needed:.1f} GB 内存，可用的只有 {available:.1f} GB。</translation>
    </message>
    <message>
      <source>A pool of {cells:,} cells cannot be allocated: {reason}.</source>
      <translation>无法分配 {cells:,} 个单元的缓存池：{reason}。</translation>
    </message>
    <message>
      <source>A pool of {value:,} cells is not possible.</source>
      <translation>缓存池不能设为 {value:,} 个单元。</translation>
    </message>
    <message>
      <source>A prompt of token IDs takes IDs from 0 to {last}, and no suffix.</source>
      <translation>由词元 ID 组成的提示词只接受 0 到 {last} 的 ID，且不能带后缀。</translation>
    </message>
    <message>
      <source>A tool cannot be named “{name}”.</source>
      <translation>工具不能命名为“{name}”。</translation>
    </message>
    <message>
      <source>Accept its terms on Hugging Face, and put your access token in HF_TOKEN.</source>
      <translation>请在 Hugging Face 上接受其条款，并把访问令牌放入 HF_TOKEN。</translation>
    </message>
    <message>
      <source>Add it to the tools.</source>
      <translation>请把它加入工具列表。</translation>
    </message>
    <message>
      <source>Another program is keeping {path} locked.</source>
      <translation>另一个程序锁定了 {path}。</translation>
    </message>
    <message>
      <source>Antiphon cannot convert a model with {feature}.</source>
      <translation>Antiphon 无法转换带有 {feature} 的模型。</translation>
    </message>
    <message>
      <source>Antiphon cannot convert this model's tokenizer, which uses {feature}.</source>
      <translation>此模型的分词器使用了 {feature}，Antiphon 无法转换。</translation>
    </message>
    <message>
      <source>Antiphon is already open on {folder}, but does not answer.</source>
      <translation>Antiphon 已在使用 {folder}，但没有响应。</translation>
    </message>
    <message>
      <source>Ask for less at once, or raise the limit.</source>
      <translation>请减少单次请求的内容，或提高上限。</translation>
    </message>
    <message>
      <source>Attach files one by one, or several at once.</source>
      <translation>请逐个附加文件，或一次选择多个文件。</translation>
    </message>
    <message>
      <source>Both a JSON schema and a grammar are set.</source>
      <translation>同时设置了 JSON Schema 和语法。</translation>
    </message>
    <message>
      <source>Change the grammar or schema.</source>
      <translation>请修改语法或 Schema。</translation>
    </message>
    <message>
      <source>Chats cannot be saved, because the disk that holds {path} is full.</source>
      <translation>{path} 所在的磁盘已满，无法保存对话。</translation>
    </message>
    <message>
      <source>Check its permissions, and that its drive is connected.</source>
      <translation>请检查其权限，并确认所在驱动器已连接。</translation>
    </message>
    <message>
      <source>Check that all of the files belong to the same model.</source>
      <translation>请确认所有文件都属于同一个模型。</translation>
    </message>
    <message>
      <source>Check that it is there and that you may open it.</source>
      <translation>请确认它存在，且你有权打开。</translation>
    </message>
    <message>
      <source>Check that its folder exists, that you may write there and that the disk has room.</source>
      <translation>请确认其文件夹存在、你有写入权限，且磁盘有空间。</translation>
    </message>
    <message>
      <source>Check that the disk has room, or import it as F16.</source>
      <translation>请确认磁盘有空间，或以 F16 导入。</translation>
    </message>
    <message>
      <source>Check that you may write to it and its folder, and that the disk has room.</source>
      <translation>请确认你对它及其文件夹有写入权限，且磁盘有空间。</translation>
    </message>
    <message>
      <source>Check the data folder's permissions and the free disk space.</source>
      <translation>请检查数据文件夹的权限和磁盘剩余空间。</translation>
    </message>
    <message>
      <source>Check the folder's permissions and the free disk space.</source>
      <translation>请检查文件夹权限和磁盘剩余空间。</translation>
    </message>
    <message>
      <source>Check the name, or try again in a few minutes.</source>
      <translation>请检查名称，或几分钟后重试。</translation>
    </message>
    <message>
      <source>Check the network connection and proxy settings, then try again.</source>
      <translation>请检查网络连接和代理设置，然后重试。</translation>
    </message>
    <message>
      <source>Check the path, and connect its drive if it is on one.</source>
      <translation>请检查路径；如果它在外部驱动器上，请连接该驱动器。</translation>
    </message>
    <message>
      <source>Choose a .gguf file in it. A folder of safetensors needs “antiphon models import”.</source>
      <translation>请选择其中的 .gguf 文件。safetensors 文件夹需要用“antiphon models import”导入。</translation>
    </message>
    <message>
      <source>Choose a .gguf file. If this should be one, download it again.</source>
      <translation>请选择 .gguf 文件。如果它本应是 GGUF，请重新下载。</translation>
    </message>
    <message>
      <source>Choose a Jinja template saved as UTF-8.</source>
      <translation>请选择以 UTF-8 保存的 Jinja 模板。</translation>
    </message>
    <message>
      <source>Choose a chat model. Their names often contain “instruct”, “chat” or “it”.</source>
      <translation>请选择对话模型。其名称通常含有“instruct”“chat”或“it”。</translation>
    </message>
    <message>
      <source>Choose a chat or instruct model.</source>
      <translation>请选择对话模型或指令模型。</translation>
    </message>
    <message>
      <source>Choose a complete model in the Transformers layout. A GGUF file needs no import.</source>
      <translation>请选择 Transformers 格式的完整模型。GGUF 文件无需导入。</translation>
    </message>
    <message>
      <source>Choose a full chat model.</source>
      <translation>请选择完整的对话模型。</translation>
    </message>
    <message>
      <source>Choose a smaller pool, or close other programs.</source>
      <translation>请选择更小的缓存池，或关闭其他程序。</translation>
    </message>
    <message>
      <source>Choose a smaller pool, or fewer GPU layers.</source>
      <translation>请选择更小的缓存池，或减少 GPU 层数。</translation>
    </message>
    <message>
      <source>Choose a template, or an instruct version of the model.</source>
      <translation>请选择一个模板，或改用该模型的指令版本。</translation>
    </message>
    <message>
      <source>Choose an export from Antiphon or ChatGPT, or the chat folder of LM Studio or Jan.</source>
      <translation>请选择 Antiphon 或 ChatGPT 的导出文件，或 LM Studio、Jan 的对话文件夹。</translation>
    </message>
    <message>
      <source>Choose another file.</source>
      <translation>请选择其他文件。</translation>
    </message>
    <message>
      <source>Choose another model, or update Antiphon.</source>
      <translation>请选择其他模型，或更新 Antiphon。</translation>
    </message>
    <message>
      <source>Choose another port, or close that program.</source>
      <translation>请选择其他端口，或关闭该程序。</translation>
    </message>
    <message>
      <source>Choose another port.</source>
      <translation>请选择其他端口。</translation>
    </message>
    <message>
      <source>Choose another template.</source>
      <translation>请选择其他模板。</translation>
    </message>
    <message>
      <source>Choose from {lowest:,} to {highest:,}.</source>
      <translation>请在 {lowest:,} 到 {highest:,} 之间选择。</translation>
    </message>
    <message>
      <source>Choose one of {choices}.</source>
      <translation>请从 {choices} 中选择一个。</translation>
    </message>
    <message>
      <source>Choose one, then send.</source>
      <translation>请先选择一个，再发送。</translation>
    </message>
    <message>
      <source>Choose the first part, {first}.</source>
      <translation>请选择第一个分片 {first}。</translation>
    </message>
    <message>
      <source>Choose the model that it came with: the file without “mmproj” in its name.</source>
      <translation>请选择与它配套的模型，即名称中不含“mmproj”的文件。</translation>
    </message>
    <message>
      <source>Choose the model's own file.</source>
      <translation>请选择模型本身的文件。</translation>
    </message>
    <message>
      <source>Clear one of them.</source>
      <translation>请清除其中一个。</translation>
    </message>
    <message>
      <source>Close any program that uses it, or delete it yourself from {folder}.</source>
      <translation>请关闭正在使用它的程序，或自行从 {folder} 中删除。</translation>
    </message>
    <message>
      <source>Close it, then try again.</source>
      <translation>请关闭它，然后重试。</translation>
    </message>
    <message>
      <source>Close other programs to free memory, then try again.</source>
      <translation>请关闭其他程序以释放内存，然后重试。</translation>
    </message>
    <message>
      <source>Connect its drive if it is on one, or choose the model where it is now.</source>
      <translation>如果它在外部驱动器上，请连接该驱动器；或从模型现在的位置选择它。</translation>
    </message>
    <message>
      <source>Convert its folder with “antiphon models import”, or download a GGUF of the model.</source>
      <translation>请用“antiphon models import”转换其文件夹，或下载该模型的 GGUF。</translation>
    </message>
    <message>
      <source>Copy it from Antiphon again.</source>
      <translation>请从 Antiphon 重新复制。</translation>
    </message>
    <message>
      <source>Correct it, or clear it.</source>
      <translation>请更正或清除它。</translation>
    </message>
    <message>
      <source>Correct its JSON schema.</source>
      <translation>请更正其 JSON Schema。</translation>
    </message>
    <message>
      <source>Correct the file, or download it again.</source>
      <translation>请更正该文件，或重新下载。</translation>
    </message>
    <message>
      <source>Download a GGUF of the model.</source>
      <translation>请下载该模型的 GGUF。</translation>
    </message>
    <message>
      <source>Download a current GGUF of the model. A later version needs a newer Antiphon.</source>
      <translation>请下载该模型当前版本的 GGUF。更高的版本需要更新的 Antiphon。</translation>
    </message>
    <message>
      <source>Download a ready-made GGUF of the model.</source>
      <translation>请下载该模型现成的 GGUF。</translation>
    </message>
    <message>
      <source>Download it again, or choose another model.</source>
      <translation>请重新下载，或选择其他模型。</translation>
    </message>
    <message>
      <source>Download it again.</source>
      <translation>请重新下载。</translation>
    </message>
    <message>
      <source>Download or export it again.</source>
      <translation>请重新下载或导出。</translation>
    </message>
    <message>
      <source>Download or save it again.</source>
      <translation>请重新下载或保存。</translation>
    </message>
    <message>
      <source>Download the file again, or choose another model.</source>
      <translation>请重新下载该文件，或选择其他模型。</translation>
    </message>
    <message>
      <source>Download the usual, little-endian GGUF of the model.</source>
      <translation>请下载该模型常规的小端序 GGUF。</translation>
    </message>
    <message>
      <source>Download {missing} into the same folder.</source>
      <translation>请把 {missing} 下载到同一文件夹。</translation>
    </message>
    <message>
      <source>End it with one of these: {suffixes}.</source>
      <translation>请使用以下扩展名之一：{suffixes}。</translation>
    </message>
    <message>
      <source>End with the results of its calls, or with a message from the user.</source>
      <translation>请以其调用结果或一条用户消息结尾。</translation>
    </message>
    <message>
      <source>Export it again from the app that made it.</source>
      <translation>请从生成它的应用重新导出。</translation>
    </message>
    <message>
      <source>Find the one that you want with `antiphon chats search --ids`, and give its ID.</source>
      <translation>请用 `antiphon chats search --ids` 找到所需的对话，并给出其 ID。</translation>
    </message>
    <message>
      <source>Free some space, or choose a smaller model.</source>
      <translation>请释放一些空间，或选择更小的模型。</translation>
    </message>
    <message>
      <source>Free some space, then try again.</source>
      <translation>请释放一些空间，然后重试。</translation>
    </message>
    <message>
      <source>Give a larger --context.</source>
      <translation>请指定更大的 --context。</translation>
    </message>
    <message>
      <source>Give a name from “antiphon models list”, or the path of a file.</source>
      <translation>请给出“antiphon models list”中的名称，或文件路径。</translation>
    </message>
    <message>
      <source>Give each its own name, of up to 128 letters, digits and _ . : - signs.</source>
      <translation>请为每个工具取不同的名称，最多 128 个字母、数字及 _ . : - 符号。</translation>
    </message>
    <message>
      <source>Give it as an argument, or pipe it in.</source>
      <translation>请以参数给出，或通过管道输入。</translation>
    </message>
    <message>
      <source>Give the folder with config.json and the safetensors. A GGUF needs no import.</source>
      <translation>请给出包含 config.json 和 safetensors 的文件夹。GGUF 无需导入。</translation>
    </message>
    <message>
      <source>Give the model's folder, or OWNER/NAME. A private repository needs HF_TOKEN.</source>
      <translation>请给出模型的文件夹或 OWNER/NAME。私有仓库需要 HF_TOKEN。</translation>
    </message>
    <message>
      <source>Hugging Face refused the request for {name} with HTTP status {status}.</source>
      <translation>Hugging Face 拒绝了对 {name} 的请求，HTTP 状态为 {status}。</translation>
    </message>
    <message>
      <source>If this computer has one, update its graphics driver.</source>
      <translation>如果本机有 GPU，请更新显卡驱动。</translation>
    </message>
    <message>
      <source>If this text is the document, attach it as a file.</source>
      <translation>如果这段文本就是文档，请把它作为文件附加。</translation>
    </message>
    <message>
      <source>Install that library. On Debian or Ubuntu: apt install libegl1 libgl1 libxcb-cursor0.</source>
      <translation>请安装该库。在 Debian 或 Ubuntu 上：apt install libegl1 libgl1 libxcb-cursor0。</translation>
    </message>
    <message>
      <source>It converts plain Llama-architecture models. Download a ready-made GGUF of this one.</source>
      <translation>它只能转换标准 Llama 架构的模型。请下载此模型现成的 GGUF。</translation>
    </message>
    <message>
      <source>It may have been deleted in another window.</source>
      <translation>它可能已在另一个窗口中被删除。</translation>
    </message>
    <message>
      <source>It must be between {lowest} and {highest}.</source>
      <translation>它必须在 {lowest} 到 {highest} 之间。</translation>
    </message>
    <message>
      <source>It needs a rule named root, every rule defined, and no left recursion.</source>
      <translation>它需要一条名为 root 的规则，每条规则都要有定义，且不能左递归。</translation>
    </message>
    <message>
      <source>Leave it out.</source>
      <translation>请去掉它。</translation>
    </message>
    <message>
      <source>Leave the suffix out, or use a code model that has them.</source>
      <translation>请去掉后缀，或使用带有这些词元的代码模型。</translation>
    </message>
    <message>
      <source>Let the download finish, or download it again.</source>
      <translation>请等待下载完成，或重新下载。</translation>
    </message>
    <message>
      <source>Load it again.</source>
      <translation>请重新加载。</translation>
    </message>
    <message>
      <source>Loading the model was cancelled.</source>
      <translation>模型加载已取消。</translation>
    </message>
    <message>
      <source>Lower its length and item limits.</source>
      <translation>请降低其长度和条目数上限。</translation>
    </message>
    <message>
      <source>Models run on the CPU, because no Vulkan driver could be started.</source>
      <translation>无法启动任何 Vulkan 驱动，因此模型在 CPU 上运行。</translation>
    </message>
    <message>
      <source>Models run on the CPU, because this copy of llama.cpp was built without GPU support.</source>
      <translation>此 llama.cpp 编译时未启用 GPU 支持，因此模型在 CPU 上运行。</translation>
    </message>
    <message>
      <source>Models run on the CPU, because {backend} found no GPU that it can use.</source>
      <translation>{backend} 没有找到可用的 GPU，因此模型在 CPU 上运行。</translation>
    </message>
    <message>
      <source>Move it out of that folder, then start Antiphon again.</source>
      <translation>请把它移出该文件夹，然后重新启动 Antiphon。</translation>
    </message>
    <message>
      <source>No chats were found in {name}.</source>
      <translation>在 {name} 中没有找到对话。</translation>
    </message>
    <message>
      <source>No model is named, and none is in use.</source>
      <translation>未指定模型，也没有正在使用的模型。</translation>
    </message>
    <message>
      <source>Open the page in a browser and use its download button to save the model itself.</source>
      <translation>请在浏览器中打开该页面，用其下载按钮保存模型本身。</translation>
    </message>
    <message>
      <source>Part {number} of {count} of this split model is missing.</source>
      <translation>此分片模型缺少第 {number} 个分片（共 {count} 个）。</translation>
    </message>
    <message>
      <source>Port {port} cannot be opened: {reason}.</source>
      <translation>无法打开端口 {port}：{reason}。</translation>
    </message>
    <message>
      <source>Port {port} is in use by another program.</source>
      <translation>端口 {port} 已被其他程序占用。</translation>
    </message>
    <message>
      <source>Put a backup in its place, or move it elsewhere to start with no chats.</source>
      <translation>请用备份替换它，或把它移走，从空白开始。</translation>
    </message>
    <message>
      <source>Put fewer layers on the GPU, close other programs, or choose a smaller model.</source>
      <translation>请减少放在 GPU 上的层数、关闭其他程序，或选择更小的模型。</translation>
    </message>
    <message>
      <source>Qt cannot be loaded: {reason}.</source>
      <translation>无法加载 Qt：{reason}。</translation>
    </message>
    <message>
      <source>Regenerate it instead.</source>
      <translation>请改为重新生成。</translation>
    </message>
    <message>
      <source>Reinstall Antiphon.</source>
      <translation>请重新安装 Antiphon。</translation>
    </message>
    <message>
      <source>Remove one, or use a JSON schema.</source>
      <translation>请去掉一个，或使用 JSON Schema。</translation>
    </message>
    <message>
      <source>Restore the parts' names, and choose the one that ends in {ending}.</source>
      <translation>请恢复各分片的名称，并选择以 {ending} 结尾的那个。</translation>
    </message>
    <message>
      <source>Run text recognition (OCR) on it, and attach the result.</source>
      <translation>请先对它进行文字识别（OCR），再附加识别结果。</translation>
    </message>
    <message>
      <source>Run “git lfs pull” in its repository, or download the file itself.</source>
      <translation>请在其仓库中运行“git lfs pull”，或下载文件本身。</translation>
    </message>
    <message>
      <source>Save a copy without its password, and attach that.</source>
      <translation>请另存一份不带密码的副本，再附加该副本。</translation>
    </message>
    <message>
      <source>Save or export it as one of those, and attach that.</source>
      <translation>请把它保存或导出为上述格式之一，再附加。</translation>
    </message>
    <message>
      <source>Send again.</source>
      <translation>请重新发送。</translation>
    </message>
    <message>
      <source>Send at least one from the user.</source>
      <translation>请至少发送一条用户消息。</translation>
    </message>
    <message>
      <source>Send fewer at once.</source>
      <translation>请减少单次发送的数量。</translation>
    </message>
    <message>
      <source>Send no tools, or use a template in the style of Qwen, Llama 3, Mistral, Gemma 4 or gpt-oss.</source>
      <translation>请不要发送工具，或使用 Qwen、Llama 3、Mistral、Gemma 4 或 gpt-oss 风格的模板。</translation>
    </message>
    <message>
      <source>Send the header Authorization: Bearer KEY.</source>
      <translation>请发送请求头 Authorization: Bearer KEY。</translation>
    </message>
    <message>
      <source>Send the prompt as text.</source>
      <translation>请以文本形式发送提示词。</translation>
    </message>
    <message>
      <source>Send them back as they were given.</source>
      <translation>请按原样发回。</translation>
    </message>
    <message>
      <source>Set ANTIPHON_HOME to a folder that you may write in.</source>
      <translation>请把 ANTIPHON_HOME 设为你有写入权限的文件夹。</translation>
    </message>
    <message>
      <source>Shorten it, or use a larger context.</source>
      <translation>请缩短它，或使用更大的上下文。</translation>
    </message>
    <message>
      <source>Shorten it, or use a larger pool and let the model run past its trained length.</source>
      <translation>请缩短它，或使用更大的缓存池并允许模型超过训练长度。</translation>
    </message>
    <message>
      <source>Split it, or attach only the part that matters.</source>
      <translation>请拆分它，或只附加需要的部分。</translation>
    </message>
    <message>
      <source>Tab {number} has no saved reply.</source>
      <translation>标签页 {number} 没有已保存的回复。</translation>
    </message>
    <message>
      <source>That chat is not among the saved chats.</source>
      <translation>已保存的对话中没有该对话。</translation>
    </message>
    <message>
      <source>The API key is missing.</source>
      <translation>缺少 API 密钥。</translation>
    </message>
    <message>
      <source>The API key is wrong.</source>
      <translation>API 密钥不正确。</translation>
    </message>
    <message>
      <source>The Host header names {host}, which is not this computer.</source>
      <translation>Host 请求头指向 {host}，而它不是本机。</translation>
    </message>
    <message>
      <source>The JSON is nested past the depth limit of {limit} levels.</source>
      <translation>JSON 的嵌套超过了 {limit} 层的上限。</translation>
    </message>
    <message>
      <source>The JSON schema cannot be used: {reason}.</source>
      <translation>无法使用此 JSON Schema：{reason}。</translation>
    </message>
    <message>
      <source>The JSON schema is too large to turn into a grammar.</source>
      <translation>此 JSON Schema 太大，无法转换为语法。</translation>
    </message>
    <message>
      <source>The Origin header names {origin}, and web pages may not use this API.</source>
      <translation>Origin 请求头为 {origin}，而网页不得使用此 API。</translation>
    </message>
    <message>
      <source>The answer filled the context.</source>
      <translation>回答已占满上下文。</translation>
    </message>
    <message>
      <source>The arguments of the earlier call of {name} are not a JSON object.</source>
      <translation>先前调用 {name} 的参数不是 JSON 对象。</translation>
    </message>
    <message>
      <source>The base address ends in /v1.</source>
      <translation>基础地址以 /v1 结尾。</translation>
    </message>
    <message>
      <source>The body does not match its Content-Encoding or Transfer-Encoding.</source>
      <translation>请求体与其 Content-Encoding 或 Transfer-Encoding 不符。</translation>
    </message>
    <message>
      <source>The body is not JSON: {reason}.</source>
      <translation>请求体不是 JSON：{reason}。</translation>
    </message>
    <message>
      <source>The body is over the limit of {limit} MB.</source>
      <translation>请求体超过了 {limit} MB 的上限。</translation>
    </message>
    <message>
      <source>The body must be a JSON object.</source>
      <translation>请求体必须是 JSON 对象。</translation>
    </message>
    <message>
      <source>The chat database {path} cannot be used: {reason}.</source>
      <translation>无法使用对话数据库 {path}：{reason}。</translation>
    </message>
    <message>
      <source>The chat database {path} is damaged.</source>
      <translation>对话数据库 {path} 已损坏。</translation>
    </message>
    <message>
      <source>The chat template did not finish within {seconds:g} seconds.</source>
      <translation>对话模板未能在 {seconds:g} 秒内完成。</translation>
    </message>
    <message>
      <source>The chat template is broken: {reason}.</source>
      <translation>对话模板有错误：{reason}。</translation>
    </message>
    <message>
      <source>The chats in {path} were saved by a newer version of Antiphon.</source>
      <translation>{path} 中的对话由更新版本的 Antiphon 保存。</translation>
    </message>
    <message>
      <source>The check of {part} failed.</source>
      <translation>对 {part} 的检查未通过。</translation>
    </message>
    <message>
      <source>The engine failed: {reason}.</source>
      <translation>引擎出错：{reason}。</translation>
    </message>
    <message>
      <source>The file is damaged, or too large for this machine. Download it again, or choose another model.</source>
      <translation>文件已损坏，或对本机来说太大。请重新下载，或选择其他模型。</translation>
    </message>
    <message>
      <source>The file is kept as {path}.</source>
      <translation>该文件已保留为 {path}。</translation>
    </message>
    <message>
      <source>The folder {path} cannot be made: {reason}.</source>
      <translation>无法创建文件夹 {path}：{reason}。</translation>
    </message>
    <message>
      <source>The four tabs replied, but never in one decode step.</source>
      <translation>四个标签页都有回复，但从未出现在同一个解码步中。</translation>
    </message>
    <message>
      <source>The grammar allows no token of this model at this point.</source>
      <translation>语法在此处不允许该模型的任何词元。</translation>
    </message>
    <message>
      <source>The grammar is not valid GBNF.</source>
      <translation>此语法不是有效的 GBNF。</translation>
    </message>
    <message>
      <source>The import could not read or write a file: {reason}.</source>
      <translation>导入时无法读写文件：{reason}。</translation>
    </message>
    <message>
      <source>The import needs {needed:.1f} GB, but the disk of {folder} has {free:.1f} GB free.</source>
      <translation>导入需要 {needed:.1f} GB，但 {folder} 所在磁盘只剩 {free:.1f} GB。</translation>
    </message>
    <message>
      <source>The import stopped unexpectedly ({reason}).</source>
      <translation>导入意外中止（{reason}）。</translation>
    </message>
    <message>
      <source>The library has no model named {name}.</source>
      <translation>模型库中没有名为 {name} 的模型。</translation>
    </message>
    <message>
      <source>The list of model folders could not be saved: {reason}.</source>
      <translation>无法保存模型文件夹列表：{reason}。</translation>
    </message>
    <message>
      <source>The model has no {name}.</source>
      <translation>该模型缺少 {name}。</translation>
    </message>
    <message>
      <source>The model was unloaded.</source>
      <translation>模型已被卸载。</translation>
    </message>
    <message>
      <source>The model's {name} is not valid ({reason}).</source>
      <translation>该模型的 {name} 无效（{reason}）。</translation>
    </message>
    <message>
      <source>The name {name} does not say which format to write.</source>
      <translation>无法从名称 {name} 判断要写入的格式。</translation>
    </message>
    <message>
      <source>The parameter {name} cannot be used: {reason}.</source>
      <translation>无法使用参数 {name}：{reason}。</translation>
    </message>
    <message>
      <source>The parameter {name} is not supported.</source>
      <translation>不支持参数 {name}。</translation>
    </message>
    <message>
      <source>The parameters of the tool {name} cannot be enforced: {reason}.</source>
      <translation>无法强制约束工具 {name} 的参数：{reason}。</translation>
    </message>
    <message>
      <source>The picture could not be saved as {path}.</source>
      <translation>无法把图片保存为 {path}。</translation>
    </message>
    <message>
      <source>The prompt has {needed:,} tokens, and the context has room for {available:,}.</source>
      <translation>提示词有 {needed:,} 个词元，而上下文只能容纳 {available:,} 个。</translation>
    </message>
    <message>
      <source>The prompt is empty, or was made for another model.</source>
      <translation>提示词为空，或是为其他模型生成的。</translation>
    </message>
    <message>
      <source>The prompt is empty.</source>
      <translation>提示词为空。</translation>
    </message>
    <message>
      <source>The queue would be over its limit of {limit} replies.</source>
      <translation>队列将超过 {limit} 条回复的上限。</translation>
    </message>
    <message>
      <source>The reply so far does not follow this tab's grammar or schema.</source>
      <translation>目前的回复不符合此标签页的语法或 Schema。</translation>
    </message>
    <message>
      <source>The reply was stopped in Antiphon, or its model was unloaded.</source>
      <translation>回复已在 Antiphon 中被停止，或其模型已被卸载。</translation>
    </message>
    <message>
      <source>The request passed its time limit of {seconds:g} seconds.</source>
      <translation>请求超过了 {seconds:g} 秒的时限。</translation>
    </message>
    <message>
      <source>The sampling setting {name} is {value}.</source>
      <translation>采样设置 {name} 的值为 {value}。</translation>
    </message>
    <message>
      <source>The self-test gave up after {seconds} s.</source>
      <translation>自检在 {seconds} 秒后放弃。</translation>
    </message>
    <message>
      <source>The server failed: {reason}.</source>
      <translation>服务器出错：{reason}。</translation>
    </message>
    <message>
      <source>The settings could not be read ({reason}), so the defaults are in use.</source>
      <translation>无法读取设置（{reason}），因此正在使用默认值。</translation>
    </message>
    <message>
      <source>The tool choice asks for a tool that the request does not list.</source>
      <translation>工具选择指定了请求中未列出的工具。</translation>
    </message>
    <message>
      <source>There are no questions yet.</source>
      <translation>还没有问题。</translation>
    </message>
    <message>
      <source>There are {count} questions, and at most {limit} can be asked at once.</source>
      <translation>共有 {count} 个问题，而一次最多只能提 {limit} 个。</translation>
    </message>
    <message>
      <source>There is no file at {path}.</source>
      <translation>文件 {path} 不存在。</translation>
    </message>
    <message>
      <source>There is no folder at {path}.</source>
      <translation>文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>There is no message to answer.</source>
      <translation>没有可回答的消息。</translation>
    </message>
    <message>
      <source>There is no model called {name}.</source>
      <translation>没有名为 {name} 的模型。</translation>
    </message>
    <message>
      <source>There is no model to answer yet.</source>
      <translation>还没有可用来回答的模型。</translation>
    </message>
    <message>
      <source>There is no question.</source>
      <translation>没有问题。</translation>
    </message>
    <message>
      <source>There is not enough memory for the weights of {name}.</source>
      <translation>内存不足，无法容纳 {name} 的权重。</translation>
    </message>
    <message>
      <source>There is nothing at this path.</source>
      <translation>此路径下没有内容。</translation>
    </message>
    <message>
      <source>This message needs {needed:,} tokens with its attachments and system prompt, and the context has room for {available:,}.</source>
      <translation>这条消息连同附件和系统提示词需要 {needed:,} 个词元，而上下文只能容纳 {available:,} 个。</translation>
    </message>
    <message>
      <source>This message needs {needed:,} tokens with its attachments and system prompt. The context has room for {available:,}, and the model was trained on {trained:,}.</source>
      <translation>这条消息连同附件和系统提示词需要 {needed:,} 个词元。上下文只能容纳 {available:,} 个，模型的训练长度为 {trained:,} 个。</translation>
    </message>
    <message>
      <source>This model has no chat template, so it is not known how to lay out a chat for it.</source>
      <translation>此模型没有对话模板，因此无法确定如何为它组织对话。</translation>
    </message>
    <message>
      <source>This model has no fill-in-the-middle tokens, so it cannot take a suffix.</source>
      <translation>此模型没有中间填充词元，因此不能接受后缀。</translation>
    </message>
    <message>
      <source>This model needs some text to continue.</source>
      <translation>此模型需要一些文本才能续写。</translation>
    </message>
    <message>
      <source>This model's chat template has no known tool format.</source>
      <translation>此模型的对话模板没有已知的工具格式。</translation>
    </message>
    <message>
      <source>This path takes only {methods}.</source>
      <translation>此路径只接受 {methods}。</translation>
    </message>
    <message>
      <source>To use a GPU, install a graphics driver with Vulkan 1.2 or later.</source>
      <translation>要使用 GPU，请安装支持 Vulkan 1.2 或更高版本的显卡驱动。</translation>
    </message>
    <message>
      <source>To use a GPU, run the Antiphon bundle, or build llama-cpp-python for your GPU.</source>
      <translation>要使用 GPU，请运行 Antiphon 打包版，或为你的 GPU 编译 llama-cpp-python。</translation>
    </message>
    <message>
      <source>Try again, or load the model with a smaller pool or fewer GPU layers.</source>
      <translation>请重试，或以更小的缓存池、更少的 GPU 层数加载模型。</translation>
    </message>
    <message>
      <source>Try again.</source>
      <translation>请重试。</translation>
    </message>
    <message>
      <source>Type one on each line.</source>
      <translation>请每行输入一个。</translation>
    </message>
    <message>
      <source>Unpack it if it holds a .gguf file, or download a GGUF of the model.</source>
      <translation>如果其中有 .gguf 文件，请先解压；否则请下载该模型的 GGUF。</translation>
    </message>
    <message>
      <source>Update Antiphon to open them. They have not been changed.</source>
      <translation>请更新 Antiphon 后再打开。它们没有被改动。</translation>
    </message>
    <message>
      <source>Use 127.0.0.1 or localhost.</source>
      <translation>请使用 127.0.0.1 或 localhost。</translation>
    </message>
    <message>
      <source>Use a larger pool, or shorten the message.</source>
      <translation>请使用更大的缓存池，或缩短消息。</translation>
    </message>
    <message>
      <source>Wait for it, or end its process and try again.</source>
      <translation>请稍候，或结束其进程后重试。</translation>
    </message>
    <message>
      <source>config.json calls for {tensor} of shape {shape}, which the weights do not hold.</source>
      <translation>config.json 要求形状为 {shape} 的 {tensor}，但权重中没有。</translation>
    </message>
    <message>
      <source>llama.cpp cannot load {name}: {reason}.</source>
      <translation>llama.cpp 无法加载 {name}：{reason}。</translation>
    </message>
    <message>
      <source>llama.cpp could not compute this step, most likely for lack of memory.</source>
      <translation>llama.cpp 无法完成这一步计算，很可能是内存不足。</translation>
    </message>
    <message>
      <source>llama.cpp could not quantize the model to {quant}: {reason}</source>
      <translation>llama.cpp 无法把模型量化为 {quant}：{reason}</translation>
    </message>
    <message>
      <source>{count} chats are called “{name}”.</source>
      <translation>有 {count} 个对话名为“{name}”。</translation>
    </message>
    <message>
      <source>{name} cannot be read: {reason}.</source>
      <translation>无法读取 {name}：{reason}。</translation>
    </message>
    <message>
      <source>{name} computes nothing but invalid numbers: its weights are damaged.</source>
      <translation>{name} 的计算结果全是无效数值：其权重已损坏。</translation>
    </message>
    <message>
      <source>{name} could not be fetched from Hugging Face: {reason}</source>
      <translation>无法从 Hugging Face 获取 {name}：{reason}</translation>
    </message>
    <message>
      <source>{name} could not be moved to the trash: {reason}.</source>
      <translation>无法把 {name} 移到回收站：{reason}。</translation>
    </message>
    <message>
      <source>{name} could not be read as text ({reason}).</source>
      <translation>无法把 {name} 作为文本读取（{reason}）。</translation>
    </message>
    <message>
      <source>{name} crashed llama.cpp in a trial run, so it was not loaded.</source>
      <translation>{name} 在试运行中导致 llama.cpp 崩溃，因此没有加载。</translation>
    </message>
    <message>
      <source>{name} has a damaged header.</source>
      <translation>{name} 的文件头已损坏。</translation>
    </message>
    <message>
      <source>{name} has only pictures and no text, so it is probably scanned.</source>
      <translation>{name} 只有图片，没有文字，可能是扫描件。</translation>
    </message>
    <message>
      <source>{name} is GGUF version {version}, and Antiphon reads versions 2 and 3.</source>
      <translation>{name} 的 GGUF 版本为 {version}，而 Antiphon 只能读取版本 2 和 3。</translation>
    </message>
    <message>
      <source>{name} is a GGUF file that holds no model, perhaps only a vocabulary or statistics.</source>
      <translation>{name} 是不含模型的 GGUF 文件，可能只有词表或统计数据。</translation>
    </message>
    <message>
      <source>{name} is a LoRA adapter, which only adjusts another model.</source>
      <translation>{name} 是 LoRA 适配器，只能用来调整其他模型。</translation>
    </message>
    <message>
      <source>{name} is a ZIP file that is damaged or cut short.</source>
      <translation>{name} 是已损坏或不完整的 ZIP 文件。</translation>
    </message>
    <message>
      <source>{name} is a binary file, not text, PDF or DOCX.</source>
      <translation>{name} 是二进制文件，不是文本、PDF 或 DOCX。</translation>
    </message>
    <message>
      <source>{name} is a file.</source>
      <translation>{name} 是一个文件。</translation>
    </message>
    <message>
      <source>{name} is a folder or a device, not a file.</source>
      <translation>{name} 是文件夹或设备，不是文件。</translation>
    </message>
    <message>
      <source>{name} is a projector, which only reads pictures or sound for another model.</source>
      <translation>{name} 是投影器，只能为其他模型读取图片或声音。</translation>
    </message>
    <message>
      <source>{name} is a safetensors file, not a GGUF model.</source>
      <translation>{name} 是 safetensors 文件，不是 GGUF 模型。</translation>
    </message>
    <message>
      <source>{name} is a web page, not a GGUF model.</source>
      <translation>{name} 是网页，不是 GGUF 模型。</translation>
    </message>
    <message>
      <source>{name} is a zip file, another archive or a PyTorch checkpoint, not a GGUF model.</source>
      <translation>{name} 是 zip 文件、其他压缩包或 PyTorch 检查点，不是 GGUF 模型。</translation>
    </message>
    <message>
      <source>{name} is an embedding model: it turns text into vectors, and cannot write replies.</source>
      <translation>{name} 是嵌入模型：它把文本转换为向量，不能生成回复。</translation>
    </message>
    <message>
      <source>{name} is an encoder or diffusion model, which cannot stream a chat.</source>
      <translation>{name} 是编码器模型或扩散模型，不能流式对话。</translation>
    </message>
    <message>
      <source>{name} is damaged, cut short, or not the kind of file that its name says.</source>
      <translation>{name} 已损坏、不完整，或实际类型与文件名不符。</translation>
    </message>
    <message>
      <source>{name} is empty, or longer than the {limit:,} characters that a template may have.</source>
      <translation>{name} 为空，或超过了模板 {limit:,} 个字符的上限。</translation>
    </message>
    <message>
      <source>{name} is empty.</source>
      <translation>{name} 是空文件。</translation>
    </message>
    <message>
      <source>{name} is empty: it has no text.</source>
      <translation>{name} 是空的：其中没有文字。</translation>
    </message>
    <message>
      <source>{name} is encrypted.</source>
      <translation>{name} 已加密。</translation>
    </message>
    <message>
      <source>{name} is gated: its publisher has to let you in.</source>
      <translation>{name} 的访问受限：需要发布者批准。</translation>
    </message>
    <message>
      <source>{name} is in the old GGML format, which llama.cpp no longer reads.</source>
      <translation>{name} 是旧的 GGML 格式，llama.cpp 已不再支持。</translation>
    </message>
    <message>
      <source>{name} is neither a folder nor a repository on Hugging Face.</source>
      <translation>{name} 既不是文件夹，也不是 Hugging Face 上的仓库。</translation>
    </message>
    <message>
      <source>{name} is not a GGUF model.</source>
      <translation>{name} 不是 GGUF 模型。</translation>
    </message>
    <message>
      <source>{name} is only a Git LFS pointer to the real file.</source>
      <translation>{name} 只是指向真实文件的 Git LFS 指针。</translation>
    </message>
    <message>
      <source>{name} is part {number} of {count} of a split model, but has been renamed.</source>
      <translation>{name} 是分片模型的第 {number} 个分片（共 {count} 个），但已被重命名。</translation>
    </message>
    <message>
      <source>{name} is part {number} of {count} of a split model.</source>
      <translation>{name} 是分片模型的第 {number} 个分片（共 {count} 个）。</translation>
    </message>
    <message>
      <source>{name} is truncated: it ends inside its header.</source>
      <translation>{name} 不完整：文件在文件头中间就结束了。</translation>
    </message>
    <message>
      <source>{name} is truncated: it has {size:,} of its {expected:,} bytes.</source>
      <translation>{name} 不完整：应有 {expected:,} 字节，实际只有 {size:,} 字节。</translation>
    </message>
    <message>
      <source>{name} is {size} MB, and an attachment may be at most {limit} MB.</source>
      <translation>{name} 有 {size} MB，而附件最大为 {limit} MB。</translation>
    </message>
    <message>
      <source>{name} loads, but cannot compute a token.</source>
      <translation>{name} 可以加载，但无法计算词元。</translation>
    </message>
    <message>
      <source>{name} uses the architecture “{architecture}”, which this version cannot run.</source>
      <translation>{name} 使用“{architecture}”架构，此版本无法运行。</translation>
    </message>
    <message>
      <source>{name} was made for big-endian computers.</source>
      <translation>{name} 是为大端序计算机制作的。</translation>
    </message>
    <message>
      <source>{name} would unpack to more than {limit} MB.</source>
      <translation>{name} 解压后将超过 {limit} MB。</translation>
    </message>
    <message>
      <source>{path} cannot be read: {reason}.</source>
      <translation>无法读取 {path}：{reason}。</translation>
    </message>
    <message>
      <source>{path} cannot be written: {reason}.</source>
      <translation>无法写入 {path}：{reason}。</translation>
    </message>
    <message>
      <source>{path} is a folder, not a model file.</source>
      <translation>{path} 是文件夹，不是模型文件。</translation>
    </message>
    <message>
      <source>{path} is another program's database.</source>
      <translation>{path} 是其他程序的数据库。</translation>
    </message>
    <message>
      <source>{quant} is not a quantization that Antiphon makes.</source>
      <translation>Antiphon 不支持 {quant} 量化。</translation>
    </message>
    <message>
      <source>{value:,} sequence IDs are not possible.</source>
      <translation>序列 ID 数不能设为 {value:,}。</translation>
    </message>
    <message>
      <source>{value:,} threads are not possible.</source>
      <translation>线程数不能设为 {value:,}。</translation>
    </message>
    <message>
      <source>“{name}” could not be imported ({reason}).</source>
      <translation>无法导入“{name}”（{reason}）。</translation>
    </message>
  </context>
  <context>
    <name>ProgressRow</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Checking {name}</source>
      <translation>正在检查 {name}</translation>
    </message>
    <message>
      <source>Converting {name}</source>
      <translation>正在转换 {name}</translation>
    </message>
    <message>
      <source>Downloading {name}</source>
      <translation>正在下载 {name}</translation>
    </message>
    <message>
      <source>Loading {name}</source>
      <translation>正在加载 {name}</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Quantizing {name}</source>
      <translation>正在量化 {name}</translation>
    </message>
    <message>
      <source>Reading {name}</source>
      <translation>正在读取 {name}</translation>
    </message>
    <message>
      <source>Writing {name}</source>
      <translation>正在写入 {name}</translation>
    </message>
  </context>
  <context>
    <name>QuestionsPane</name>
    <message>
      <source>Answers</source>
      <translation>回答</translation>
    </message>
    <message>
      <source>Export the answers</source>
      <translation>导出回答</translation>
    </message>
    <message>
      <source>Markdown (*.md);;CSV (*.csv)</source>
      <translation>Markdown (*.md);;CSV (*.csv)</translation>
    </message>
    <message>
      <source>New questions</source>
      <translation>新的一组问题</translation>
    </message>
    <message>
      <source>One question on each line. {keys} asks them all.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Questions, one on each line</source>
      <translation>问题，每行一个</translation>
    </message>
    <message>
      <source>Saved as {path}</source>
      <translation>已保存为 {path}</translation>
    </message>
  </context>
  <context>
    <name>RecentRequests</name>
    <message>
      <source>No program has asked for anything yet.</source>
      <translation>还没有程序发来请求。</translation>
    </message>
    <message>
      <source>Recent requests</source>
      <translation>最近的请求</translation>
    </message>
    <message>
      <source>The connection was closed before the end.</source>
      <translation>连接在结束前被关闭。</translation>
    </message>
    <message>
      <source>{model} · {prompt:,} tokens in, {cached:,} of them cached · {reply:,} out · {s:.1f} s</source>
      <translation>{model} · 输入 {prompt:,} 个词元，其中 {cached:,} 个来自缓存 · 输出 {reply:,} 个 · {s:.1f} 秒</translation>
    </message>
  </context>
  <context>
    <name>Sampling</name>
    <message>
      <source>A fixed seed makes the same choices each time.</source>
      <translation>固定的种子每次都会做出相同的选择。</translation>
    </message>
    <message>
      <source>Choose among the tokens that make up this much probability. 1 is off.</source>
      <translation>只在累计概率达到此值的词元中选择。1 表示关闭。</translation>
    </message>
    <message>
      <source>Choose among this many of the likeliest tokens. 0 is off.</source>
      <translation>只在概率最高的这么多个词元中选择。0 表示关闭。</translation>
    </message>
    <message>
      <source>DRY allowed length</source>
      <translation>DRY 允许长度</translation>
    </message>
    <message>
      <source>DRY base</source>
      <translation>DRY 底数</translation>
    </message>
    <message>
      <source>DRY multiplier</source>
      <translation>DRY 倍率</translation>
    </message>
    <message>
      <source>Discourages repeating whole phrases. 0 is off.</source>
      <translation>抑制整段短语的重复。0 表示关闭。</translation>
    </message>
    <message>
      <source>Frequency penalty</source>
      <translation>频率惩罚</translation>
    </message>
    <message>
      <source>GBNF grammar</source>
      <translation>GBNF 语法</translation>
    </message>
    <message>
      <source>Higher is more varied. 0 always takes the likeliest token.</source>
      <translation>越高越多样。0 表示总是选择概率最高的词元。</translation>
    </message>
    <message>
      <source>How fast that penalty grows with the length of the phrase.</source>
      <translation>该惩罚随短语长度增长的速度。</translation>
    </message>
    <message>
      <source>How many tokens back the penalties look.</source>
      <translation>惩罚向前回看的词元数。</translation>
    </message>
    <message>
      <source>JSON schema</source>
      <translation>JSON Schema</translation>
    </message>
    <message>
      <source>Leave out tokens less likely than this share of the best. 0 is off.</source>
      <translation>排除概率低于最佳词元此比例的词元。0 表示关闭。</translation>
    </message>
    <message>
      <source>Lowers a token for each recent use of it. 0 is off.</source>
      <translation>词元最近每出现一次，就降低一次它的概率。0 表示关闭。</translation>
    </message>
    <message>
      <source>Lowers every token that was used recently. 0 is off.</source>
      <translation>降低所有最近出现过的词元的概率。0 表示关闭。</translation>
    </message>
    <message>
      <source>Min-p</source>
      <translation>Min-p</translation>
    </message>
    <message>
      <source>One on each line. \n is a line break.</source>
      <translation>每行一个。\n 表示换行。</translation>
    </message>
    <message>
      <source>Penalty window</source>
      <translation>惩罚窗口</translation>
    </message>
    <message>
      <source>Presence penalty</source>
      <translation>存在惩罚</translation>
    </message>
    <message>
      <source>Repeat penalty</source>
      <translation>重复惩罚</translation>
    </message>
    <message>
      <source>Scales down tokens that were used recently. 1 is off.</source>
      <translation>按比例压低最近出现过的词元。1 表示关闭。</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>Shorter repeats than this go unpunished.</source>
      <translation>短于此长度的重复不受惩罚。</translation>
    </message>
    <message>
      <source>Stop strings</source>
      <translation>停止字符串</translation>
    </message>
    <message>
      <source>Temperature</source>
      <translation>温度</translation>
    </message>
    <message>
      <source>The longest that a reply may be.</source>
      <translation>回复的最大长度。</translation>
    </message>
    <message>
      <source>Token limit</source>
      <translation>词元上限</translation>
    </message>
    <message>
      <source>Top-k</source>
      <translation>Top-k</translation>
    </message>
    <message>
      <source>Top-p</source>
      <translation>Top-p</translation>
    </message>
  </context>
  <context>
    <name>SamplingForm</name>
    <message>
      <source>Enter a number from {low} to {high}. Until then the default applies.</source>
      <translation>请输入 {low} 到 {high} 之间的数。在此之前使用默认值。</translation>
    </message>
    <message>
      <source>Enter a whole number from {low} to {high}. Until then the default applies.</source>
      <translation>请输入 {low} 到 {high} 之间的整数。在此之前使用默认值。</translation>
    </message>
    <message>
      <source>No limit</source>
      <translation>不限</translation>
    </message>
    <message>
      <source>Random</source>
      <translation>随机</translation>
    </message>
  </context>
  <context>
    <name>SearchField</name>
    <message>
      <source>Clear</source>
      <translation>清除</translation>
    </message>
  </context>
  <context>
    <name>SequenceList</name>
    <message>
      <source>Idle</source>
      <translation>空闲</translation>
    </message>
    <message>
      <source>Kept warm</source>
      <translation>已保留缓存</translation>
    </message>
    <message>
      <source>Paused for room</source>
      <translation>因空间不足而暂停</translation>
    </message>
    <message>
      <source>Reading</source>
      <translation>正在读取</translation>
    </message>
    <message>
      <source>Restoring from disk</source>
      <translation>正在从磁盘恢复</translation>
    </message>
    <message>
      <source>Waiting</source>
      <translation>等待中</translation>
    </message>
    <message>
      <source>Waiting for a sequence ID</source>
      <translation>等待序列 ID</translation>
    </message>
    <message>
      <source>Waiting for a shared prefix</source>
      <translation>等待共用前缀</translation>
    </message>
    <message>
      <source>Waiting for room</source>
      <translation>等待空间</translation>
    </message>
    <message>
      <source>Writing</source>
      <translation>正在生成</translation>
    </message>
    <message>
      <source>{own:,} cells</source>
      <translation>{own:,} 个单元</translation>
    </message>
    <message>
      <source>{own:,} own + {shared:,} shared</source>
      <translation>独占 {own:,} + 共用 {shared:,}</translation>
    </message>
    <message>
      <source>{speed:.1f} tok/s</source>
      <translation>{speed:.1f} 词元/秒</translation>
    </message>
  </context>
  <context>
    <name>SettingsDialog</name>
    <message>
      <source> s</source>
      <translation> 秒</translation>
    </message>
    <message>
      <source>A reply that times out can be continued.</source>
      <translation>超时的回复可以继续。</translation>
    </message>
    <message>
      <source>Appearance</source>
      <translation>外观</translation>
    </message>
    <message>
      <source>Changes at the next start.</source>
      <translation>下次启动时生效。</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Disk cache</source>
      <translation>磁盘缓存</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Lets long chats resume at once.</source>
      <translation>让长对话可以立即继续。</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Longest time for a reply</source>
      <translation>单次回复的最长时间</translation>
    </message>
    <message>
      <source>Longest wait for a turn</source>
      <translation>最长排队时间</translation>
    </message>
    <message>
      <source>No limit</source>
      <translation>不限</translation>
    </message>
    <message>
      <source>Off</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Prefill ahead</source>
      <translation>提前预填充</translation>
    </message>
    <message>
      <source>Read the chat while I type</source>
      <translation>在我输入时读取对话</translation>
    </message>
    <message>
      <source>Replies start sooner. Rests on battery power.</source>
      <translation>回复开始得更快。使用电池时暂停。</translation>
    </message>
    <message>
      <source>Same as the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
  </context>
  <context>
    <name>SettingsPanel</name>
    <message>
      <source>Chat settings</source>
      <translation>对话设置</translation>
    </message>
    <message>
      <source>Choose a model</source>
      <translation>选择模型</translation>
    </message>
    <message>
      <source>Choose another model file</source>
      <translation>选择其他模型文件</translation>
    </message>
    <message>
      <source>Close the settings</source>
      <translation>关闭设置</translation>
    </message>
    <message>
      <source>Current: {name}</source>
      <translation>当前：{name}</translation>
    </message>
    <message>
      <source>GGUF models (*.gguf *.GGUF)</source>
      <translation>GGUF 模型 (*.gguf *.GGUF)</translation>
    </message>
    <message>
      <source>How the model should behave in this chat</source>
      <translation>模型在此对话中应如何表现</translation>
    </message>
    <message>
      <source>Keep warm</source>
      <translation>保留缓存</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Preset</source>
      <translation>预设</translation>
    </message>
    <message>
      <source>Sampling</source>
      <translation>采样</translation>
    </message>
    <message>
      <source>System prompt</source>
      <translation>系统提示词</translation>
    </message>
    <message>
      <source>The current model</source>
      <translation>当前模型</translation>
    </message>
    <message>
      <source>Thinking</source>
      <translation>思考</translation>
    </message>
    <message>
      <source>Thinking: as the model prefers</source>
      <translation>思考：由模型决定</translation>
    </message>
    <message>
      <source>Thinking: off</source>
      <translation>思考：关闭</translation>
    </message>
    <message>
      <source>Thinking: on</source>
      <translation>思考：开启</translation>
    </message>
    <message>
      <source>This chat is the last to lose its place when the pool is full.</source>
      <translation>缓存池满时，此对话最后才被移出。</translation>
    </message>
  </context>
  <context>
    <name>Sidebar</name>
    <message>
      <source>Chats</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Deleted</source>
      <translation>已删除</translation>
    </message>
    <message>
      <source>Folders</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Last 30 days</source>
      <translation>最近 30 天</translation>
    </message>
    <message>
      <source>Last 7 days</source>
      <translation>最近 7 天</translation>
    </message>
    <message>
      <source>New chat</source>
      <translation>新对话</translation>
    </message>
    <message>
      <source>No chat has these words.</source>
      <translation>没有包含这些词的对话。</translation>
    </message>
    <message>
      <source>Older</source>
      <translation>更早</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>已置顶</translation>
    </message>
    <message>
      <source>Search chats</source>
      <translation>搜索对话</translation>
    </message>
    <message>
      <source>Search results</source>
      <translation>搜索结果</translation>
    </message>
    <message>
      <source>Sidebar</source>
      <translation>侧边栏</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>今天</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Yesterday</source>
      <translation>昨天</translation>
    </message>
    <message>
      <source>Your chats will be listed here.</source>
      <translation>你的对话会列在这里。</translation>
    </message>
    <message>
      <source>{count:,} deleted</source>
      <translation>已删除 {count:,} 个</translation>
    </message>
  </context>
  <context>
    <name>StatusLine</name>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
  </context>
  <context>
    <name>StepStrip</name>
    <message>
      <source>Tabs that reply at the same time share each step.</source>
      <translation>同时回复的标签页会共用每一步。</translation>
    </message>
  </context>
  <context>
    <name>TabFrame</name>
    <message>
      <source>Chat settings</source>
      <translation>对话设置</translation>
    </message>
    <message>
      <source>More actions</source>
      <translation>更多操作</translation>
    </message>
  </context>
  <context>
    <name>Transcript</name>
    <message>
      <source>1 token</source>
      <translation>1 个词元</translation>
    </message>
    <message>
      <source>Continue</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Copy code</source>
      <translation>复制代码</translation>
    </message>
    <message>
      <source>Copy message</source>
      <translation>复制消息</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Finished</source>
      <translation>已完成</translation>
    </message>
    <message>
      <source>Fork into a new tab</source>
      <translation>分支到新标签页</translation>
    </message>
    <message>
      <source>Interrupted</source>
      <translation>已中断</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>Next version</source>
      <translation>下一个版本</translation>
    </message>
    <message>
      <source>Previous version</source>
      <translation>上一个版本</translation>
    </message>
    <message>
      <source>Ran out of context</source>
      <translation>上下文已用尽</translation>
    </message>
    <message>
      <source>Reached a stop string</source>
      <translation>遇到停止字符串</translation>
    </message>
    <message>
      <source>Reached the token limit</source>
      <translation>达到词元上限</translation>
    </message>
    <message>
      <source>Reasoning</source>
      <translation>推理过程</translation>
    </message>
    <message>
      <source>Regenerate</source>
      <translation>重新生成</translation>
    </message>
    <message>
      <source>Show more</source>
      <translation>显示更多</translation>
    </message>
    <message>
      <source>Show more ({count} characters)</source>
      <translation>显示更多（{count} 个字符）</translation>
    </message>
    <message>
      <source>Show or hide reasoning</source>
      <translation>显示或隐藏推理过程</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>The model no longer sees the messages above ({count}). It still sees the system prompt and attachments.</source>
      <translation>模型已看不到上方的消息（{count} 条），但仍能看到系统提示词和附件。</translation>
    </message>
    <message>
      <source>Thinking…</source>
      <translation>正在思考…</translation>
    </message>
    <message>
      <source>Timed out</source>
      <translation>已超时</translation>
    </message>
    <message>
      <source>{count} tokens</source>
      <translation>{count} 个词元</translation>
    </message>
    <message>
      <source>{reused} of {total} from cache</source>
      <translation>{total} 个中 {reused} 个来自缓存</translation>
    </message>
    <message>
      <source>{seconds} s to first token</source>
      <translation>首个词元用时 {seconds} 秒</translation>
    </message>
    <message>
      <source>{speed} tok/s</source>
      <translation>{speed} 词元/秒</translation>
    </message>
  </context>
  <context>
    <name>TranscriptView</name>
    <message>
      <source>Jump to the end</source>
      <translation>跳到末尾</translation>
    </message>
    <message>
      <source>Transcript</source>
      <translation>对话记录</translation>
    </message>
  </context>
  <context>
    <name>Transfers</name>
    <message>
      <source>Archive (*.zip)</source>
      <translation>压缩包 (*.zip)</translation>
    </message>
    <message>
      <source>Chat exports (*.zip *.json *.jsonl);;All files (*)</source>
      <translation>对话导出文件 (*.zip *.json *.jsonl);;所有文件 (*)</translation>
    </message>
    <message>
      <source>Chats imported: {added:,} new, {updated:,} updated, {same:,} already here.</source>
      <translation>对话已导入：新增 {added:,} 个，更新 {updated:,} 个，已有 {same:,} 个。</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Import chats</source>
      <translation>导入对话</translation>
    </message>
    <message>
      <source>Saved as {path}.</source>
      <translation>已保存为 {path}。</translation>
    </message>
    <message>
      <source>Saved as {path}. Chats in it: {count:,}.</source>
      <translation>已保存为 {path}，共 {count:,} 个对话。</translation>
    </message>
    <message>
      <source>Show why</source>
      <translation>查看原因</translation>
    </message>
    <message>
      <source>What was not imported</source>
      <translation>未导入的内容</translation>
    </message>
    <message>
      <source>{count:,} could not be read.</source>
      <translation>有 {count:,} 个无法读取。</translation>
    </message>
  </context>
  <context>
    <name>Welcome</name>
    <message>
      <source>A small model for a quick start: {size} from Hugging Face, {license} licence.</source>
      <translation>适合快速上手的小模型：从 Hugging Face 下载 {size}，采用 {license} 许可证。</translation>
    </message>
    <message>
      <source>Chat in many tabs at once, with a model that runs on this computer.</source>
      <translation>用本机运行的模型，同时在多个标签页中对话。</translation>
    </message>
    <message>
      <source>Download and start chatting</source>
      <translation>下载并开始对话</translation>
    </message>
    <message>
      <source>New chat</source>
      <translation>新对话</translation>
    </message>
    <message>
      <source>Open a model file…</source>
      <translation>打开模型文件…</translation>
    </message>
    <message>
      <source>Or drop a .gguf file anywhere in this window.</source>
      <translation>也可以把 .gguf 文件拖到窗口的任意位置。</translation>
    </message>
  </context>
</TS>
